// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The distribution's nvptx plugin, which does all that the adapter does not.
#pragma once

#include "runtime-stubs/adapters/libgomp/Forward.h"
#include "runtime-stubs/host/Result.h"

namespace warpstack::gomp {

/// Prints the error and ends the process, as libgomp does after its own.
[[noreturn]] void fail(const Failure &error);

/// Whether it is not installed, and no GPU or setting calls for it. The adapter
/// then stands for a plugin with no devices.
bool doesWithoutStockPlugin();

} // namespace warpstack::gomp
