// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the launcher adds to a Clang command for the CUDA language.
#pragma once

#include "tools/warpstack/cc/Invocation.h"

namespace warpstack {

/// Whether the command links a program that uses the CUDA runtime.
bool linksCudaRuntime(const Invocation &invocation);

/// What the program needs in order to build, and to run on the simulator.
llvm::Error addCudaToolchain(const Invocation &invocation,
                             const Toolchain &toolchain, AddedFlags &flags);

/// The link flags that send the program's launches through the adapter. Add
/// them before the toolchain's.
void addCudaAdapter(AddedFlags &flags);

} // namespace warpstack
