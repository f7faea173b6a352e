// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Flags that a link needs for its inputs' sake, and that build systems leave
// out.
#pragma once

#include "tools/warpstack/cc/Invocation.h"

namespace warpstack {

/// Marks an object whose NVIDIA code has full debug information.
void markAsDebugged(const Invocation &invocation, AddedFlags &flags);

std::vector<std::string> impliedFlags(const Invocation &invocation,
                                      CompilerFamily family);

} // namespace warpstack
