// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Whether GCC has rightly divided a simd loop's trips among the lanes.
#pragma once

#include "gcc-plugin/workarounds/simd/SimdLoops.h"

struct gphi;

namespace warpstack::gcc {

/// It has not if the body declares a variable-length array: each lane then runs
/// every trip. Nor if a variable is `linear`: each lane's then starts at the
/// same value, and takes one step for 32 trips. Nor if the counter is narrow,
/// or is unsigned and counts down: it then wraps. Needs dominators.
bool dividesItsTrips(const SimdLoop &loop);

/// The PHI of the loop's own variable, which starts from the lane's number.
/// Null if there is none. Needs dominators.
gphi *findCounter(const SimdLoop &loop);

} // namespace warpstack::gcc
