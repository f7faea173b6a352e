// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Clang says of every region and task that it does not recurse. LLVM concludes
// the same for what only they call, and so for the runtime's routine that runs
// one inside another. AMD's back end then gives that routine one frame, and
// saves none of its registers.
#include "passes/support/Trace.h"
#include "passes/workarounds/OpenMpRuntime.h"
#include "passes/workarounds/Passes.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-recursive-regions"
STATISTIC(NumCorrected, "Functions that no longer claim not to recurse");

namespace warpstack {

void admitRecursiveRegions(Module &module, const Target &target) {
  SmallVector<Function *> routines;
  for (Function &function : module)
    if ((isParallelRoutine(function) ||
         is_contained(TaskRoutines, function.getName())) &&
        mayBeCalled(&function))
      routines.push_back(&function);
  SmallVector<Function *> callers = withCallers(routines, target);
  if (none_of(callers, [](Function *each) { return each->hasAddressTaken(); }))
    return;
  for (Function *function : callers)
    if (function->doesNotRecurse()) {
      WARPSTACK_TRACE(NumCorrected, function->getName());
      function->removeFnAttr(Attribute::NoRecurse);
    }
}

} // namespace warpstack
