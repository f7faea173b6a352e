// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps a mistyped variable from silently leaving a setting at its default.
#pragma once

#include "runtime-stubs/host/Result.h"

namespace warpstack {

/// Warns of each WARPSTACK_* variable of the environment that nothing reads,
/// unless this process has done so already. It may be a later release's.
void warnOfUnknownSettings();

/// Whether the failure lies in a setting's value, which its message then names
/// before a colon.
bool blamesSetting(const Failure &failure);

} // namespace warpstack
