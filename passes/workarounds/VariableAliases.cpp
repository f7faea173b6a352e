// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// PTX has aliases only for functions, and the back end crashes on any other.
#include "passes/support/Trace.h"
#include "passes/workarounds/Passes.h"

#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-variable-aliases"
STATISTIC(NumResolved, "Aliases that were replaced by their variables");

namespace warpstack {

void resolveVariableAliases(Module &module) {
  auto isOfVariable = [](Constant *value) {
    auto *alias = dyn_cast<GlobalAlias>(value);
    return alias && isa_and_nonnull<GlobalVariable>(alias->getAliaseeObject());
  };
  for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
    if (!isOfVariable(&alias))
      continue;
    WARPSTACK_TRACE(NumResolved, alias.getName());
    removeFromUsedLists(module, isOfVariable);
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
}

} // namespace warpstack
