// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMP's optimizer may find that an internal function's argument is always
// one variable, and from then on take the accesses for that variable's. The
// function still says that it touches only its arguments' memory. So its calls
// seem to do nothing, and are deleted.
#include "passes/support/Trace.h"
#include "passes/workarounds/OpenMpOptimizer.h"

#include "llvm/IR/InstrTypes.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-argument-memory"
STATISTIC(NumWidened, "Functions and calls whose memory effects were widened");

namespace warpstack {
namespace {

/// LLVM infers the narrow effects again afterwards, where they still hold.
void widen(auto &functionOrCall) {
  MemoryEffects effects = functionOrCall.getAttributes().getMemoryEffects();
  MemoryEffects wider =
      effects | MemoryEffects(IRMemLocation::Other,
                              effects.getModRef(IRMemLocation::ArgMem));
  if (wider == effects)
    return;
  WARPSTACK_TRACE(NumWidened, functionOrCall.getName());
  functionOrCall.setMemoryEffects(wider);
}

} // namespace

void widenArgumentMemory(Function &function) {
  if (!function.hasLocalLinkage())
    return;
  widen(function);
  for (Use &use : function.uses())
    if (auto *call = dyn_cast<CallBase>(use.getUser());
        call && call->isCallee(&use))
      widen(*call);
}

} // namespace warpstack
