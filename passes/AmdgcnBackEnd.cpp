// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/AmdgcnBackEnd.h"

#include "passes/Compat.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace warpstack {
namespace {

/// Checks add calls and spills, so these functions keep spilled scalars in
/// registers that calls preserve. A callee preserves none unless it seems to
/// have its address taken.
void pinScalarSpills(Module &module, ArrayRef<Function *> functions) {
  std::vector<GlobalValue *> callees;
  for (Function *function : functions) {
    function->addFnAttr("amdgpu-prealloc-sgpr-spill-vgprs");
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction))
        if (Function *callee = call->getCalledFunction();
            callee && callee->hasLocalLinkage())
          callees.push_back(callee);
  }
  if (!callees.empty())
    appendToCompilerUsed(module, callees);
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
    pinScalarSpills(module, changed);
}

} // namespace warpstack
