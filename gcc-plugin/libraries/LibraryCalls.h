// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sends a program's calls of the heap, and of what newlib does otherwise than
// glibc, to the device archive.
#pragma once

#include "gcc-plugin/core/Options.h"

namespace warpstack::gcc {

void redirectLibraryCalls(const Options &options);

} // namespace warpstack::gcc
