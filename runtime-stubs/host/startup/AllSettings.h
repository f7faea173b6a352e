// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "runtime-stubs/host/Result.h"

namespace warpstack {

/// Reads every setting, whether or not the program will need it. A directory
/// that is missing passes, since the program may yet make it.
Status checkAllSettings();

} // namespace warpstack
