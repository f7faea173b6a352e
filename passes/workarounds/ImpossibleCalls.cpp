// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMP's runtime has a call through a pointer for each number of arguments
// that a parallel region may have. At -O1, LLVM 19 makes of each a direct call
// to every region, and ptxas refuses those whose arguments do not match.
// They cannot run, since the runtime is told the region's own number.
#include "passes/frames/Prepare.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/Passes.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-impossible-calls"
STATISTIC(NumRemoved, "Calls with the wrong number of arguments");

namespace warpstack {

void removeImpossibleCalls(Module &module) {
  SmallVector<CallInst *> impossible;
  for (Function &region : module)
    if (isOpenMpCallback(region) && !region.isVarArg())
      for (Use &use : region.uses())
        if (auto *call = dyn_cast<CallInst>(use.getUser());
            call && call->isCallee(&use) && call->use_empty() &&
            call->arg_size() != region.arg_size())
          impossible.push_back(call);
  for (CallInst *call : impossible) {
    WARPSTACK_TRACE(NumRemoved, "removes" << *call);
    call->eraseFromParent();
  }
}

} // namespace warpstack
