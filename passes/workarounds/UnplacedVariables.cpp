// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A link has given addresses to the group variables that kernels can reach. The
// back end takes our trap for a call to any function, and would refuse the
// module if it then found the others.
#include "passes/support/Changed.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/Passes.h"

#include "llvm/IR/Constants.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-unplaced-variables"
STATISTIC(NumDropped, "Group variables that no kernel reaches");

namespace warpstack {

void dropUnplacedVariables(Module &module) {
  if (none_of(module, isChanged))
    return;
  bool isLaidOut = false;
  std::vector<GlobalVariable *> unplaced;
  for (GlobalVariable &variable : module.globals()) {
    if (variable.getAddressSpace() != AMDGPUAS::LOCAL_ADDRESS)
      continue;
    if (variable.isAbsoluteSymbolRef())
      isLaidOut = true;
    else if (variable.hasInitializer())
      unplaced.push_back(&variable);
  }
  if (!isLaidOut)
    return;
  removeFromUsedLists(module, [&](Constant *used) {
    return is_contained(unplaced, used->stripPointerCasts());
  });
  for (GlobalVariable *variable : unplaced) {
    WARPSTACK_TRACE(NumDropped, "drops " << variable->getName());
    variable->replaceAllUsesWith(PoisonValue::get(variable->getType()));
  }
}

} // namespace warpstack
