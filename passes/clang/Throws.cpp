// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Clang makes a `throw` on a GPU a bare trap.
#include "passes/clang/Consumers.h"

#include "entry-abi/ThrowSymbols.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warpstack {
namespace {

class ThrowReports : public DeclarationVisitor {
  // Not recursive, since generated expressions can be very deep.
  void visit(Decl &declaration) override {
    FunctionDecl *function = asDefinition(declaration);
    if (!function)
      return;
    for (SmallVector<Stmt *> pending = {function->getBody()};
         !pending.empty();) {
      Stmt *parent = pending.pop_back_val();
      if (auto *region = dyn_cast<CapturedStmt>(parent))
        pending.push_back(region->getCapturedStmt());
      // Clang's code for `?:` depends on seeing that an operand is a throw.
      bool mayReplace = !isa<AbstractConditionalOperator, ParenExpr>(parent);
      for (Stmt *&child : parent->children()) {
        auto *thrown = dyn_cast_or_null<CXXThrowExpr>(child);
        if (thrown && mayReplace && thrown->getSubExpr() &&
            !thrown->isInstantiationDependent())
          child = makeReport(*thrown, function->getASTContext());
        else if (child)
          pending.push_back(child);
      }
    }
  }

  static Expr *makeReport(const CXXThrowExpr &thrown, ASTContext &context) {
    QualType type = thrown.getSubExpr()->getType().getCanonicalType();
    return makeCall(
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
