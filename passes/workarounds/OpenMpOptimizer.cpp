// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Acts just before and after each run of OpenMP's optimizer. No extension point
// lies there, and the passes in between would undo the cures or be hindered by
// them. So this uses the pass manager's instrumentation.
#include "passes/workarounds/OpenMpOptimizer.h"

#include "passes/support/WholeProgram.h"
#include "passes/workarounds/Switch.h"

#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/OpenMPOpt.h"

using namespace llvm;

namespace warpstack {
namespace {

/// A callback gets the pass's unit as a constant.
SmallVector<Function *> functionsOf(const Any &unit) {
  SmallVector<Function *> functions;
  if (const auto *module = any_cast<const Module *>(&unit))
    for (const Function &function : **module)
      functions.push_back(const_cast<Function *>(&function));
  else
    for (LazyCallGraph::Node &node :
         *any_cast<const LazyCallGraph::SCC *>(unit))
      functions.push_back(&node.getFunction());
  return functions;
}

/// No cure changes the control flow, so the cached analyses stay valid.
struct Hooks {
  void before(StringRef pass, const Any &unit) {
    if (pass != OpenMPOptPass::name() && pass != OpenMPOptCGSCCPass::name())
      return;
    for (Function *function : functionsOf(unit)) {
      Module &module = *function->getParent();
      if (function->isDeclaration() || !isOpenMp(module))
        continue;
      optimized = &module;
      functions.emplace_back(function);
      if (isOn("argument-memory", module))
        widenArgumentMemory(*function);
      if (isOn("store-forwarding", module))
        hideObjects(*function,
                    analyses->getResult<TargetLibraryAnalysis>(*function));
    }
  }

  void after(StringRef pass) {
    if (!optimized)
      return;
    Module &module = *std::exchange(optimized, nullptr);
    revealObjects(module);
    if (pass == OpenMPOptPass::name()) {
      if (isOn("guarded-stores", module))
        awaitReadersAtGuards(module);
      // It may have copied some.
      functions.clear();
      append_range(functions, make_pointer_range(module));
    }
    for (Value *function : std::exchange(functions, {}))
      if (function && isOn("moved-allocations", module))
        mendMovedAllocations(*cast<Function>(function));
  }

  FunctionAnalysisManager *analyses = nullptr;
  /// Null except while the optimizer runs.
  Module *optimized = nullptr;
  /// Those that it works on, and may delete.
  std::vector<WeakVH> functions;
};

} // namespace

void hookOpenMpOptimizer(PassBuilder &builder) {
  PassInstrumentationCallbacks *callbacks =
      builder.getPassInstrumentationCallbacks();
  if (!callbacks)
    return;
  auto hooks = std::make_shared<Hooks>();
  builder.registerAnalysisRegistrationCallback(
      [=](FunctionAnalysisManager &analyses) { hooks->analyses = &analyses; });
  callbacks->registerBeforeNonSkippedPassCallback(
      [=](StringRef pass, const Any &unit) { hooks->before(pass, unit); });
  callbacks->registerAfterPassCallback(
      [=](StringRef pass, const Any &, const PreservedAnalyses &) {
        hooks->after(pass);
      });
  callbacks->registerAfterPassInvalidatedCallback(
      [=](StringRef pass, const PreservedAnalyses &) { hooks->after(pass); });
}

} // namespace warpstack
