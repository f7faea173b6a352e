// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/HostGuard.h"

#include "entry-abi/Entry.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace warpstack {

bool addHostGuard(Module &module) {
  bool hasKernels = any_of(module.globals(), [](const GlobalVariable &global) {
    return global.getName().ends_with(".region_id");
  });
  if (!hasKernels || module.getNamedValue(abi::HostRuntimeSymbol))
    return false;

  Constant *symbol = module.getOrInsertGlobal(
      abi::HostRuntimeSymbol, Type::getInt8Ty(module.getContext()));
  appendToUsed(module, new GlobalVariable(module, symbol->getType(), true,
                                          GlobalValue::InternalLinkage, symbol,
                                          "warpstack.needs_runtime"));
  return true;
}

} // namespace warpstack
