// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Clang reduces across GPU threads with helpers that know only constant sizes.
// Given a variable length, it crashes, loops or drops all but one element. It
// refuses that only for targets without variable-length arrays, and with this
// plugin there are none.
#include "passes/clang/Consumers.h"

using namespace clang;

namespace warpstack {
namespace {

class ReductionCheck : public DeclarationVisitor {
  void visit(Decl &declaration) override {
    if (const FunctionDecl *function = asDefinition(declaration))
      search(function->getBody(), *function);
  }

  // Not recursive, since generated expressions can be very deep.
  void search(const Stmt *body, const FunctionDecl &function) {
    SmallVector<std::pair<const Stmt *, bool>> pending = {{body, false}};
    while (!pending.empty()) {
      auto [statement, inTarget] = pending.pop_back_val();
      if (!statement)
        continue;
      if (const auto *directive = dyn_cast<OMPExecutableDirective>(statement)) {
        inTarget |=
            isOpenMPTargetExecutionDirective(directive->getDirectiveKind());
        check(*directive, inTarget ? nullptr : &function);
      } else if (const auto *region = dyn_cast<CapturedStmt>(statement)) {
        pending.push_back({region->getCapturedStmt(), inTarget});
      }
      for (const Stmt *child : statement->children())
        pending.push_back({child, inTarget});
    }
  }

  /// With `function`, it is an error only if that turns out to be device code.
  void check(const OMPExecutableDirective &directive,
             const FunctionDecl *function) {
    // One thread combines the results of its own lanes.
    if (llvm::is_contained({llvm::omp::OMPD_simd, llvm::omp::OMPD_target_simd},
                           directive.getDirectiveKind()))
      return;
    for (const auto *clause : directive.getClausesOfKind<OMPReductionClause>())
      for (const Expr *copy : clause->privates())
        if (copy && copy->getType()->isArrayType() &&
            copy->getType()->isVariablyModifiedType() &&
            reported.insert(copy).second)
          report(copy->getExprLoc(), function);
  }

  void report(SourceLocation place, const FunctionDecl *function) {
    unsigned error = sema->getDiagnostics().getCustomDiagID(
        DiagnosticsEngine::Error,
        "warpstack: Clang cannot reduce an array of variable length on a GPU; "
        "give it a constant length, or use atomic updates");
    if (function)
      sema->targetDiag(place, error, function);
    else
      sema->getDiagnostics().Report(place, error);
  }

  /// A lambda is met both as an expression and as a function.
  llvm::SmallPtrSet<const Expr *, 4> reported;
};

} // namespace

std::unique_ptr<ASTConsumer> createReductionCheck() {
  return std::make_unique<ReductionCheck>();
}

} // namespace warpstack
