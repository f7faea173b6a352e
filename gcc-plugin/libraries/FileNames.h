// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sends the standard names for files to the device's file library.
#pragma once

namespace warpstack::gcc {

/// What becomes of snprintf, strtod and their kin in a unit that uses no file.
/// newlib's lack `%z` on amdgcn. On nvptx they share their big numbers between
/// threads, with no lock. But the plugin alone has no archive to turn to.
enum class Formats { StayWithNewlib, Move };

/// Otherwise leaves such a unit as it is.
void redirectFileNames(Formats formats);

} // namespace warpstack::gcc
