// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The link of a program whose `main` runs on the device.
#pragma once

#include "tools/warpstack/cc/Invocation.h"

namespace warpstack {

/// Whether a link makes neither a library nor another object.
bool linksProgram(const Invocation &invocation);

/// Adds the unit whose region calls `main`. Gives the link's exit status.
llvm::Expected<int> linkWithDeviceMain(const Invocation &invocation,
                                       AddedFlags flags, bool checks);

} // namespace warpstack
