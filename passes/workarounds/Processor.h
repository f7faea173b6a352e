// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "llvm/IR/Module.h"

namespace warpstack {

/// As the program's functions have it, or "". Those of OpenMP's device runtime
/// name no processor, and get the program's in the link.
inline llvm::StringRef attributeOf(const llvm::Module &module,
                                   llvm::StringRef name) {
  for (const llvm::Function &function : module)
    if (!function.isDeclaration() && function.hasFnAttribute("target-cpu"))
      return function.getFnAttribute(name).getValueAsString();
  return "";
}

/// What the module will be compiled for, or "".
inline llvm::StringRef processorOf(const llvm::Module &module) {
  return attributeOf(module, "target-cpu");
}

} // namespace warpstack
