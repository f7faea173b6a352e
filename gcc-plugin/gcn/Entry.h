// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The start of a kernel, which finds each wave's stack.
#pragma once

#include "entry-abi/Tag.h"
#include "gcc-plugin/gcn/Checks.h"

namespace warpstack::gcc::gcn {

/// Each of these takes the place of GCC's prologue, and gives the new one. They
/// report an error if the kernel is not what GCC 12 prints.

/// The stack comes from the launch, and the kernel has no private segment.
std::string enterFromLaunch(Function &kernel, uint64_t reservedBytes,
                            Checks &checks);

/// The stack is the private segment, made large enough for `need`.
std::string enterPrivateSegment(Function &kernel, const StackNeed &need,
                                uint64_t reservedBytes, Checks &checks);

} // namespace warpstack::gcc::gcn
