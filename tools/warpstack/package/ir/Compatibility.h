// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The differences between the LLVM releases that this folder is built for.
#pragma once

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

namespace warpstack::package {

/// A string in LLVM 19, and a Triple later.
inline llvm::Triple tripleOf(const llvm::Module &module) {
  return llvm::Triple(module.getTargetTriple());
}

} // namespace warpstack::package
