// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The prebuilt kernels _init_array and _fini_array, which have no frames, call
// constructors and destructors. Routines of ours come first, and give those a
// stack with a limit.
#pragma once

#include "gcc-plugin/gcn/Convention.h"

namespace warpstack::gcc::gcn {

constexpr const char *PrebuiltKernels[] = {"_init_array", "_fini_array"};

/// Whether the unit gives those kernels any code of its own to call.
bool hasStaticObjects(const Unit &unit);

/// With `fromLaunch`, both kernels must have tags.
std::string adoptPrebuiltKernels(const Target &target, uint64_t reservedBytes,
                                 bool fromLaunch);

} // namespace warpstack::gcc::gcn
