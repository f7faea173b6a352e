// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// <string.h> for device code. GCC's targets have newlib's. Clang's have none of
// it, and for AMDGCN its OpenMP does not even treat memcpy as a builtin.
#pragma once

#include "passes/Target.h"

namespace warpstack {

/// Makes calls of memcpy, memmove and memset the intrinsics, which the
/// optimizer understands.
void useMemoryIntrinsics(llvm::Module &module);

/// Defines the functions that the module uses and leaves undefined.
void linkStringLibrary(llvm::Module &module, const Target &target);

} // namespace warpstack
