// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Stacks for the lanes of an `omp simd` region.
//
// GCC points the warp's stack pointer at 128 bytes of local memory there. The
// address is the same in every lane and the memory is not, which is the only
// way to give code that knows one pointer a warp a stack for each lane. The
// prebuilt libraries still get such an area, sized for them. Checked code gets
// a slice of the soft stack, and a stack pointer, for each lane.
#pragma once

#include "gcc-plugin/nvptx/Checks.h"

namespace warpstack::gcc::nvptx {

struct SimdRegions {
  /// The lanes call, allocate, or have too many variables for local memory.
  bool needSlices = false;
  /// What a lane takes from its slice before any call or allocation.
  uint64_t laneBytes = 0;
};

/// Marks the statements that are inside the function's regions.
std::optional<SimdRegions> findSimdRegions(Function &function);

/// Replaces GCC's switches of the stack. `libraryBytes` is the local memory
/// that each lane needs for calls into the prebuilt libraries.
void rewriteSimdRegions(Function &function, const SimdRegions &regions,
                        uint64_t libraryBytes, Sites &sites);

} // namespace warpstack::gcc::nvptx
