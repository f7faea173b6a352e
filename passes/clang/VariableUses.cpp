// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Clang makes a variable anew if its initializer has another type in IR, as one
// with padding or a union has. The table of `declare target` variables follows
// only if the first had a use. So each gets one, which a pass removes.
#include "passes/clang/Consumers.h"

#include "passes/clang/Annotations.h"

using namespace clang;

namespace warpstack {
namespace {

class VariableUses : public DeclarationVisitor {
public:
  explicit VariableUses(CompilerInstance &compiler) : compiler(compiler) {}

private:
  void visit(Decl &declaration) override {
    auto *variable = dyn_cast<VarDecl>(&declaration);
    if (variable && variable->isFileVarDecl() && variable->hasInit() &&
        (variable->getType()->isArrayType() ||
         variable->getType()->isRecordType()) &&
        isInTable(*variable))
      compiler.getASTConsumer().HandleTopLevelDecl(
          DeclGroupRef(makeUse(*variable)));
  }

  static bool isInTable(const VarDecl &variable) {
    auto mark = OMPDeclareTargetDeclAttr::getActiveAttr(&variable);
    return mark && (*mark)->getMapType() != OMPDeclareTargetDeclAttr::MT_Link &&
           (*mark)->getDevType() == OMPDeclareTargetDeclAttr::DT_Any &&
           variable.getTLSKind() == VarDecl::TLS_None;
  }

  //   __attribute__((used)) static T *const use = &variable;
  VarDecl *makeUse(VarDecl &variable) {
    ASTContext &context = variable.getASTContext();
    SourceLocation place = variable.getLocation();
    QualType type = context.getPointerType(variable.getType());
    VarDecl *use = VarDecl::Create(
        context, context.getTranslationUnitDecl(), place, place,
        &context.Idents.get(VariableUseName + std::to_string(++count)),
        type.withConst(), nullptr, SC_Static);
    use->setInit(UnaryOperator::Create(
        context,
        DeclRefExpr::Create(context, {}, {}, &variable, false, place,
                            variable.getType(), VK_LValue),
        UO_AddrOf, type, VK_PRValue, OK_Ordinary, place, /*CanOverflow=*/false,
        {}));
    use->setImplicit();
    use->addAttr(UsedAttr::CreateImplicit(context));
    use->addAttr(NoDebugAttr::CreateImplicit(context));
    if (context.getLangOpts().OpenMPIsTargetDevice)
      declareTarget(*use);
    return use;
  }

  CompilerInstance &compiler;
  unsigned count = 0;
};

} // namespace

std::unique_ptr<ASTConsumer> createVariableUses(CompilerInstance &compiler) {
  return std::make_unique<VariableUses>(compiler);
}

} // namespace warpstack
