// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Marks a unit's definitions as `declare target` would, but after each is
// parsed. Until then Clang only notes what a device cannot do, so a function
// that has such a thing can be left for the link to refuse, if a kernel reaches
// it.
#include "passes/clang/Consumers.h"

#include "passes/clang/Annotations.h"

using namespace clang;

namespace warpstack {
namespace {

bool hasWideReals(QualType type, const ASTContext &context) {
  type = context.getBaseElementType(type);
  if (const auto *complex = type->getAs<ComplexType>())
    type = complex->getElementType();
  if (type->isRealFloatingType())
    return type->isSpecificBuiltinType(BuiltinType::LongDouble) ||
           type->isFloat128Type();
  const RecordDecl *record = type->getAsRecordDecl();
  return record && any_of(record->fields(), [&](const FieldDecl *field) {
           return hasWideReals(field->getType(), context);
         });
}

struct Survey {
  bool hasRegion = false;
  /// What Clang lets through to a back end that cannot take it, or "".
  std::string obstacle;
};

Survey survey(const FunctionDecl &function) {
  Survey found;
  auto note = [&](const char *what, const Stmt &statement) {
    if (found.obstacle.empty())
      found.obstacle =
          ("it uses " + Twine(what) + " at " +
           describePlace(function.getASTContext(), statement.getBeginLoc()))
              .str();
  };
  auto isThreadLocal = [](const Decl *declaration) {
    const auto *variable = dyn_cast<VarDecl>(declaration);
    return variable && variable->getTSCSpec() != TSCS_unspecified;
  };
  forEachStatement(function.getBody(), [&](const Stmt &statement) {
    if (const auto *directive = dyn_cast<OMPExecutableDirective>(&statement))
      found.hasRegion |=
          isOpenMPTargetExecutionDirective(directive->getDirectiveKind());
    const auto *name = dyn_cast<DeclRefExpr>(&statement);
    if (name && isThreadLocal(name->getDecl()))
      note("a thread-local variable", statement);
    else if (name &&
             name->getType()->isSpecificBuiltinType(BuiltinType::LongDouble) &&
             !name->isNonOdrUse())
      note("long double", statement);
  });
  return found;
}

class OnDeviceMarker : public DeclarationVisitor {
  bool isDevice() const { return sema->getLangOpts().OpenMPIsTargetDevice; }

  void visit(Decl &declaration) override {
    if (auto *variable = dyn_cast<VarDecl>(&declaration))
      markVariable(*variable);
    else if (FunctionDecl *function = asDefinition(declaration);
             function && isDevice())
      markFunction(*function);
  }

  void markVariable(VarDecl &variable) {
    ASTContext &context = variable.getASTContext();
    if (!variable.isFileVarDecl() || variable.isImplicit() ||
        variable.isThisDeclarationADefinition() == VarDecl::DeclarationOnly ||
        variable.hasAttr<OMPDeclareTargetDeclAttr>() ||
        variable.hasAttr<OMPThreadPrivateDeclAttr>() ||
        variable.getTSCSpec() != TSCS_unspecified ||
        (variable.hasInit() && hasWideReals(variable.getType(), context)))
      return;
    GVALinkage linkage = context.GetGVALinkageForVariable(&variable);
    bool isOwn =
        linkage == GVA_Internal
            ? context.getSourceManager().isInMainFile(variable.getLocation())
            : linkage == GVA_StrongExternal;
    if (isOwn)
      declareTarget(variable);
    else if (isDevice())
      ofHeaders.push_back(&variable);
  }

  void markFunction(FunctionDecl &function) {
    Survey found = survey(function);
    std::string error = findError(function);
    if (error.empty())
      error = found.obstacle;
    // Its regions must keep their code and their errors.
    if (found.hasRegion) {
      if (!error.empty())
        return;
    } else {
      // Warnings too would be about code that may never run there.
      sema->DeviceDeferredDiags.erase(&function);
      if (!error.empty())
        refuse(function, error);
    }
    // Clang emits the rest where they are used.
    GVALinkage linkage =
        function.getASTContext().GetGVALinkageForFunction(&function);
    bool isRoot = linkage == GVA_StrongExternal || linkage == GVA_StrongODR ||
                  function.hasAttr<ConstructorAttr>() ||
                  function.hasAttr<DestructorAttr>();
    if (isRoot && !function.hasAttr<OMPDeclareTargetDeclAttr>())
      declareTarget(function);
  }

  /// Clang's words for the first error that it has put off, or "".
  std::string findError(const FunctionDecl &function) const {
    auto noted = sema->DeviceDeferredDiags.find(&function);
    if (noted == sema->DeviceDeferredDiags.end())
      return "";
    DiagnosticsEngine &engine = sema->getDiagnostics();
    for (const auto &[place, diagnostic] : noted->second) {
      if (engine.getDiagnosticLevel(diagnostic.getDiagID(), place) <
          DiagnosticsEngine::Error)
        continue;
      SmallString<128> words;
      diagnostic.EmitToString(engine, words);
      return (words + " at " + describePlace(function.getASTContext(), place))
          .str();
    }
    return "";
  }

  static void refuse(FunctionDecl &function, const std::string &error) {
    ASTContext &context = function.getASTContext();
    SourceLocation place = function.getLocation();
    Stmt *call = makeStop(context,
                          RefusalPrefix + function.getQualifiedNameAsString() +
                              RefusalSeparator + error,
                          {}, place);
    function.setBody(CompoundStmt::Create(context, call, {}, place, place));
  }

  /// The host knows nothing of these, so its table has none of them.
  void HandleTranslationUnit(ASTContext &) override {
    for (VarDecl *variable : ofHeaders)
      if (variable->isUsed() && !variable->hasAttr<OMPDeclareTargetDeclAttr>())
        declareTarget(*variable);
  }

  std::vector<VarDecl *> ofHeaders;
};

} // namespace

std::unique_ptr<ASTConsumer> createOnDeviceMarker() {
  return std::make_unique<OnDeviceMarker>();
}

} // namespace warpstack
