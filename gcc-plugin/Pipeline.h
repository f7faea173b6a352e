// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The plugin's passes, and where each goes among GCC's.
#pragma once

#include "gcc-plugin/core/Options.h"

namespace warpstack::gcc {

/// Callbacks keep referring to `options`.
void registerPasses(const char *plugin, const Options &options);

} // namespace warpstack::gcc
