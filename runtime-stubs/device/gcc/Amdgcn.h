// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Target.h for GCC on amdgcn. A wave is one thread: its lanes only ever serve
// the loops that GCC has vectorized, and those make no calls.
#pragma once

namespace warpstack::device {

/// As on nvptx, y is the OpenMP thread.
inline Index threadIndex() {
  uint32_t wave;
  asm volatile("v_readlane_b32 %0, v2, 0" : "=Sg"(wave));
  return {0, wave, 0};
}

inline Index blockIndex() {
  uint32_t workgroup;
  asm("s_mov_b32 %0, s10" : "=Sg"(workgroup));
  return {workgroup, 0, 0};
}

inline uint32_t compareAndSwap(uint32_t *word, uint32_t expected,
                               uint32_t desired) {
  return __sync_val_compare_and_swap(word, expected, desired);
}

/// The first-level cache writes through, and what the host shares is not kept
/// in the second, so one sequence serves both scopes.
inline void fenceDevice() {
  asm volatile("s_waitcnt vmcnt(0) lgkmcnt(0)\n\tbuffer_wbinvl1_vol" ::
                   : "memory");
}
inline void fenceSystem() { fenceDevice(); }

/// Unlike the 1 of GCC's built-in, this number means an error to the runtime.
/// GFX8's handler looks for the queue in s[0:1], and GCC keeps it in s[6:7].
[[noreturn]] inline void trap() {
  asm volatile("s_mov_b64 s[0:1], s[6:7]\n\ts_trap 2" ::: "memory");
  __builtin_trap();
}

} // namespace warpstack::device
