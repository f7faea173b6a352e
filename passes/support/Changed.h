// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tells the later passes which functions have been given a soft stack. The mark
// follows a body through the functions that take it over.
#pragma once

#include "llvm/IR/Module.h"

namespace warpstack {

constexpr char ChangedAttribute[] = "warpstack-changed";

inline bool isChanged(const llvm::Function &function) {
  return !function.isDeclaration() && function.hasFnAttribute(ChangedAttribute);
}

inline void forgetChangedFunctions(llvm::Module &module) {
  for (llvm::Function &function : module)
    function.removeFnAttr(ChangedAttribute);
}

} // namespace warpstack
