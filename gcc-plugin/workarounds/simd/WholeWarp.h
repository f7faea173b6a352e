// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Code that one lane cannot run for itself: a simd loop or an `ordered simd`
// block, which waits for all 32 lanes, a parallel region, for which libgomp
// has one record a warp, and a prebuilt function that moves the warp's stack
// pointer.
#pragma once

#include "gcc-plugin/core/Options.h"

struct gimple;

namespace warpstack::gcc {

/// Finds the functions that may lead to such code. Call it before any is
/// cloned.
void markWholeWarpFunctions(const Options &options);

/// Whether it starts a simd loop or an `ordered simd` block.
bool involvesAllLanes(const gimple *statement);

/// Whether the statement starts such code, or is a call that may lead to it.
bool needsWholeWarp(const gimple *statement);

} // namespace warpstack::gcc
