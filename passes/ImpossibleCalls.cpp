// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/ImpossibleCalls.h"

#include "passes/Prepare.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace warpstack {

void removeImpossibleCalls(Module &module) {
  if (!Triple(module.getTargetTriple()).isNVPTX())
    return;
  SmallVector<CallInst *> impossible;
  for (Function &region : module)
    if (isOpenMpCallback(region) && !region.isVarArg())
      for (Use &use : region.uses())
        if (auto *call = dyn_cast<CallInst>(use.getUser());
            call && call->isCallee(&use) && call->use_empty() &&
            call->arg_size() != region.arg_size())
          impossible.push_back(call);
  for (CallInst *call : impossible)
    call->eraseFromParent();
}

} // namespace warpstack
