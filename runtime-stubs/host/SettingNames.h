// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps a mistyped variable from silently leaving a setting at its default.
#pragma once

#include "runtime-stubs/host/Result.h"

namespace warpstack {

/// Refuses a WARPSTACK_* variable of the environment that nothing reads.
Status checkSettingNames();

} // namespace warpstack
