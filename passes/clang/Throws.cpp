// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Clang makes a `throw` on a GPU a bare trap.
#include "passes/clang/Consumers.h"

#include "entry-abi/ThrowSymbols.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warpstack {
namespace {

class ThrowReports : public DeclarationVisitor {
  void visit(Decl &declaration) override {
    FunctionDecl *function = asDefinition(declaration);
    if (!function)
      return;
    forEachStatement(function->getBody(), [&](Stmt &parent) {
      // Clang's code for `?:` depends on seeing that an operand is a throw.
      if (isa<AbstractConditionalOperator, ParenExpr>(parent))
        return;
      for (Stmt *&child : parent.children())
        if (auto *thrown = dyn_cast_or_null<CXXThrowExpr>(child);
            thrown && thrown->getSubExpr() &&
            !thrown->isInstantiationDependent())
          child = makeReport(*thrown, function->getASTContext());
    });
  }

  static Expr *makeReport(const CXXThrowExpr &thrown, ASTContext &context) {
    QualType type = thrown.getSubExpr()->getType().getCanonicalType();
    return makeStop(
        context, abi::StopAtThrowSymbol,
        {abi::ThrowWords + type.getAsString(context.getPrintingPolicy()),
         describePlace(context, thrown.getThrowLoc())},
        thrown.getThrowLoc());
  }
};

} // namespace

std::unique_ptr<ASTConsumer> createThrowReports() {
  return std::make_unique<ThrowReports>();
}

} // namespace warpstack
