// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The start of a kernel, which finds each wave's stack.
#pragma once

#include "gcc-plugin/gcn/Checks.h"
#include "gcc-plugin/gcn/Convention.h"

namespace warpstack::gcc::gcn {

/// Gives what must come before the kernel's body, and reports an error if its
/// prologue has an unknown form. The stack comes from the launch if that brings
/// any, and is otherwise GCC's own.
std::string writeEntry(const Target &target, Function &kernel,
                       const StackNeed &need, uint64_t reservedBytes,
                       Checks &checks);

} // namespace warpstack::gcc::gcn
