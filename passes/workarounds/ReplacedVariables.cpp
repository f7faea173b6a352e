// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Removes what passes/clang/VariableUses.cpp has added.
#include "passes/workarounds/Passes.h"

#include "passes/clang/Annotations.h"

#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace warpstack {

void dropVariableUses(Module &module) {
  auto isUse = [](const Constant *value) {
    return value->getName().contains(VariableUseName);
  };
  if (none_of(make_pointer_range(module.globals()), isUse))
    return;
  removeFromUsedLists(module, isUse);
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    if (!isUse(&variable))
      continue;
    variable.removeDeadConstantUsers();
    if (variable.use_empty())
      variable.eraseFromParent();
  }
}

} // namespace warpstack
