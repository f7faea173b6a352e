// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The option -warpstack-whole-program.
#pragma once

#include "llvm/IR/Module.h"

namespace warpstack {

/// Whether nothing will be linked with the module, as in CUDA without
/// -fgpu-rdc.
bool isWholeProgram();

/// Whether it is the device's side of an OpenMP unit or program.
inline bool isOpenMp(const llvm::Module &module) {
  return module.getModuleFlag("openmp-device");
}

} // namespace warpstack
