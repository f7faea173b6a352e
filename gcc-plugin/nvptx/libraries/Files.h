// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the device's file library needs from a program's own PTX: the functions
// of runtime-stubs/device/files/platform/GccNvptx.h that read shared memory.
#pragma once

#include "gcc-plugin/core/Options.h"

#include <string>

namespace warpstack::gcc::nvptx {

/// For a program that calls the library.
std::string writeFileSupport(const Options &options);

/// For the entry of a kernel that reaches it. Uses %number and %address.
std::string writeErrnoReset();

} // namespace warpstack::gcc::nvptx
