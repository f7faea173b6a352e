// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The Clang front-end plugin. It lets device code have variable-length arrays.
// It is a library of its own because the device link has no Clang symbols.
#include "entry-abi/Entry.h"
#include "passes/clang/Annotations.h"
#include "passes/clang/ReductionCheck.h"
#include "passes/clang/RuntimeKeeper.h"
#include "passes/workarounds/Switch.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace warpstack {
namespace {

/// TargetInfo has no setter, and only a derived class may name the member.
struct TargetAccess : TargetInfo {
  static void allowVariableLengthArrays(TargetInfo &target) {
    target.*&TargetAccess::VLASupported = true;
  }
};

/// Works around what Clang gets wrong when it globalizes an OpenMP local.
class GlobalizedLocals : public ASTConsumer {
public:
  explicit GlobalizedLocals(const llvm::Triple &triple)
      : hidesArrays(isOn("debugged-arrays", triple)),
        notesAlignments(isOn("shared-alignments", triple)),
        notesResults(triple.isAMDGCN()) {}

private:
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group)
      visit(*declaration);
    return true;
  }

  void visit(Decl &declaration) {
    if (declaration.isInvalidDecl())
      return;
    if (auto *variable = dyn_cast<VarDecl>(&declaration))
      adjust(*variable);
    auto *scope = dyn_cast<DeclContext>(&declaration);
    if (scope && !scope->isDependentContext())
      for (Decl *member : scope->decls())
        visit(*member);
  }

  void adjust(VarDecl &variable) const {
    QualType type = variable.getType();
    if (!variable.hasLocalStorage() || type->isDependentType() ||
        type->isIncompleteType() || type->isUndeducedType())
      return;
    ASTContext &context = variable.getASTContext();
    // Describing such an array to the debugger crashes code generation.
    if (hidesArrays && type->isVariablyModifiedType() &&
        !variable.hasAttr<NoDebugAttr>())
      variable.addAttr(NoDebugAttr::CreateImplicit(context));

    uint64_t alignment = context.getDeclAlign(&variable).getQuantity();
    if (notesAlignments && alignment > abi::StackAlignment)
      variable.addAttr(AnnotateAttr::CreateImplicit(
          context, AlignmentAnnotation + std::to_string(alignment), nullptr,
          0));
    if (notesResults && variable.hasInit() && !isa<ParmVarDecl>(variable) &&
        context.getBaseElementType(type)->isRecordType() &&
        type.isTriviallyCopyableType(context))
      variable.addAttr(AnnotateAttr::CreateImplicit(context, CopyableAnnotation,
                                                    nullptr, 0));
  }

  const bool hidesArrays, notesAlignments, notesResults;
};

class FrontEndAction : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef) override {
    const llvm::Triple &triple = compiler.getTarget().getTriple();
    if (!triple.isNVPTX() && !triple.isAMDGCN())
      return std::make_unique<ASTConsumer>();
    TargetAccess::allowVariableLengthArrays(compiler.getTarget());
    if (!compiler.getLangOpts().OpenMPIsTargetDevice)
      return std::make_unique<ASTConsumer>();
    if (triple.isNVPTX() && !compiler.getCodeGenOpts().PrepareForLTO) {
      Preprocessor &preprocessor = compiler.getPreprocessor();
      preprocessor.setPredefines(preprocessor.getPredefines() +
                                 RuntimeKeeperSource);
    }
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    if (isOn("variable-reductions", triple))
      consumers.push_back(createReductionCheck());
    consumers.push_back(std::make_unique<GlobalizedLocals>(triple));
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

  bool ParseArgs(const CompilerInstance &compiler,
                 const std::vector<std::string> &arguments) override {
    DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
    for (const std::string &argument : arguments)
      diagnostics.Report(diagnostics.getCustomDiagID(
          DiagnosticsEngine::Error, "warpstack: unknown plugin argument '%0'"))
          << argument;
    return arguments.empty();
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

FrontendPluginRegistry::Add<FrontEndAction>
    registration("warpstack", "Allow variable-length arrays in device code");

} // namespace
} // namespace warpstack
