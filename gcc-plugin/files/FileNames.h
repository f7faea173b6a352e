// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sends the standard names for files to the device's file library.
#pragma once

namespace warpstack::gcc {

/// Leaves a unit that uses no file as it is.
void redirectFileNames();

} // namespace warpstack::gcc
