// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/AmdgcnBackEnd.h"

#include "passes/Compat.h"

#include "llvm/IR/Constants.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <mutex>

using namespace llvm;

namespace warpstack {
namespace {

/// Only an option of the process can do that.
void turnOffAllocationAcrossCalls() {
  static std::once_flag once;
  std::call_once(once, [] {
    cl::Option *option = cl::getRegisteredOptions().lookup("enable-ipra");
    if (option && option->getNumOccurrences() == 0)
      option->addOccurrence(0, option->ArgStr, "false");
  });
}

/// Checks add calls and spills, so these functions keep spilled scalars in
/// registers that calls preserve. Allocation across calls may leave none.
void pinScalarSpills(ArrayRef<Function *> functions) {
  turnOffAllocationAcrossCalls();
  for (Function *function : functions)
    function->addFnAttr("amdgpu-prealloc-sgpr-spill-vgprs");
}

/// A link has given addresses to the group variables that kernels can reach.
/// The back end takes our trap for a call to any function, and would refuse
/// the module if it then found the others.
void dropUnreachableGroupVariables(Module &module) {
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
  for (GlobalVariable *variable : unplaced)
    variable->replaceAllUsesWith(PoisonValue::get(variable->getType()));
}

} // namespace

void avoidBackEndFaults(Module &module, ArrayRef<Function *> changed) {
  if (changed.empty() || !Triple(module.getTargetTriple()).isAMDGCN())
    return;
  dropUnreachableGroupVariables(module);
  if (MovesScalarSpills)
    pinScalarSpills(changed);
}

} // namespace warpstack
