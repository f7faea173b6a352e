// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What ptxas needs of a Clang command, for OpenMP and CUDA alike.
#pragma once

#include "tools/warpstack/cc/Invocation.h"

namespace warpstack {

/// Whether the device code gets full debug information, which ptxas takes only
/// without optimization.
bool debugsDeviceCode(const Invocation &invocation);

/// Makes each cubin keep its PTX, which the simulator runs.
void keepPtx(const Invocation &invocation, AddedFlags &flags);
/// The same for a command that has a device link, with the toolkit in `cuda`.
void keepPtxInDeviceLink(const Toolchain &toolchain, llvm::StringRef cuda,
                         AddedFlags &flags);

} // namespace warpstack
