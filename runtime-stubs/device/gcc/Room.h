// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For calls of prebuilt code that takes more stack than a red zone holds.
#pragma once

#include <stdint.h>

namespace warpstack::device {

/// Calls `work` where the stack has at least `bytes` left.
template <typename Work>
[[gnu::noipa]] void withRoomFor(uint64_t bytes, Work work) {
#ifdef WARPSTACK_GCC_AMDGCN
  constexpr int64_t Back = -1;
#else
  constexpr int64_t Back = 1;
#endif
  // The allocation moves to another segment if it must, and we stay there.
  asm volatile("" : : "r"(__builtin_alloca(bytes)));
  __builtin_stack_restore(static_cast<char *>(__builtin_stack_save()) +
                          Back * static_cast<int64_t>(bytes & -16));
  work();
}

} // namespace warpstack::device
