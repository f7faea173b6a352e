// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sends the standard names for files to the device's file library.
#pragma once

namespace warpstack::gcc {

/// What becomes of snprintf, strtod and their kin in a unit that uses no file.
enum class FloatConversions { StayWithNewlib, Move };

/// Otherwise leaves such a unit as it is.
void redirectFileNames(FloatConversions conversions);

} // namespace warpstack::gcc
