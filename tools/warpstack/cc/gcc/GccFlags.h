// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the launcher adds to a GCC command.
#pragma once

#include "tools/warpstack/cc/Invocation.h"

namespace warpstack {

llvm::Expected<AddedFlags> gccFlags(const Invocation &invocation,
                                    unsigned version,
                                    const LauncherOptions &options);

} // namespace warpstack
