// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What Clang needs to build an OpenMP program that runs at all.
#pragma once

#include "tools/warpstack/cc/ClangTargets.h"

namespace warpstack {

llvm::Error addOpenMpToolchain(const Invocation &invocation,
                               const Toolchain &toolchain, ClangTargets targets,
                               AddedFlags &flags);

} // namespace warpstack
