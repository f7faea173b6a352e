// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How much hardware stack a kernel gets. docs/stacks.md has the rules.
#pragma once

#include "runtime-stubs/host/Kernel.h"

namespace warpstack {

/// In bytes a thread.
struct HardwareStackPlan {
  /// What the kernel's guards allow, or zero if it has none.
  uint64_t guarded = 0;
  /// The least that the driver's limit must be.
  uint64_t limit = 0;
};

/// `chosen` is the program's own limit, and `setting` is
/// WARPSTACK_HARDWARE_STACK_SIZE. Whatever fits without warpstack still fits.
HardwareStackPlan planHardwareStack(const Kernel &kernel, uint64_t chosen,
                                    std::optional<uint64_t> setting);

} // namespace warpstack
