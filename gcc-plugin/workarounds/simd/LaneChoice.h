// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each simd loop comes in two versions, one for 32 lanes and one for a single
// lane, and GOMP_USE_SIMT chooses. GCC always takes the first, right or not.
#pragma once

struct function;

namespace warpstack::gcc {

/// Keeps the first version where it is right, and else the second. The other
/// goes at once, since the two share GCC's temporaries.
void chooseLoopVersions(function *body, bool alwaysUseLanes);

} // namespace warpstack::gcc
