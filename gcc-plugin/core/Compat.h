// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How the supported releases' headers for plugins differ.
#pragma once

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {

/// Whether it only stands for the variants of a `declare variant`, which it
/// refers to. Later releases call each variant, behind a test.
inline bool standsForVariants([[maybe_unused]] const cgraph_node &function) {
#if BUILDING_GCC_MAJOR < 15
  return function.declare_variant_alt;
#else
  return false;
#endif
}

} // namespace warpstack::gcc
