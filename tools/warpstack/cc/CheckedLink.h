// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The link step of `warpstack cc`: two repairs, and a check of the result.
#pragma once

#include "tools/warpstack/cc/Invocation.h"

namespace warpstack {

/// Adds what keeps the host's kernel tables under --gc-sections.
void keepHostTables(const Invocation &invocation, CompilerFamily family,
                    AddedFlags &flags);

/// Links, and returns the exit status. If host entries and device kernels then
/// disagree beyond repair, it removes the output and fails.
llvm::Expected<int> linkAndCheck(const Invocation &invocation,
                                 const AddedFlags &flags);

} // namespace warpstack
