// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// WARPSTACK_PROFILE: how deep each kernel's stacks really go.
//
// The host paints the stacks before a launch and looks for the lowest change
// after it, so device code is the same with the profile and without.
#pragma once

#include "runtime-stubs/host/Arena.h"

namespace warpstack {

/// Nothing may be running on the arena during either call.
Status paintStacks(Device &device, const Arena &arena);
/// Adds to the report that is printed at exit.
Status measureStacks(Device &device, const Arena &arena, const Kernel &kernel,
                     const StackPlan &plan, uint64_t grownBytes);

} // namespace warpstack
