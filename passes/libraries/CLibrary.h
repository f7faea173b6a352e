// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The part of the C and C++ libraries that needs no files. GCC's targets have
// newlib. Clang's have none of it, and for AMDGCN its OpenMP does not even
// treat memcpy as a builtin.
#pragma once

#include "passes/targets/Target.h"

namespace warpstack {

/// Makes calls of memcpy, memmove, memset and the kinds of abs the intrinsics,
/// which the optimizer understands.
void prepareCLibraryCalls(llvm::Module &module);

/// Defines what the module uses and leaves undefined, and stops the program
/// where the C++ headers would throw.
void linkCLibrary(llvm::Module &module, const Target &target);

} // namespace warpstack
