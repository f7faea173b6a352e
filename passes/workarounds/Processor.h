// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "llvm/IR/Module.h"

namespace warpstack {

/// What the module will be compiled for, or "". The functions of OpenMP's
/// device runtime name no processor, and get the program's in the link.
inline llvm::StringRef processorOf(const llvm::Module &module) {
  for (const llvm::Function &function : module)
    if (!function.isDeclaration() && function.hasFnAttribute("target-cpu"))
      return function.getFnAttribute("target-cpu").getValueAsString();
  return "";
}

} // namespace warpstack
