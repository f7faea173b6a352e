// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Platform.h for GCC on nvptx. Outside a simd region a warp is one thread,
// whose lanes all run the same code on the same values. Inside, each lane makes
// its own calls.
#pragma once

#include "runtime-stubs/device/Target.h"

extern "C" {
// The plugin writes these into each program that uses files.
[[gnu::const]] warpstack::abi::FileServiceBlock *
__warpstack_file_service() noexcept;
int *__warpstack_errno_location() noexcept;
/// The lane's own bit in a simd region, and otherwise zero.
uint64_t __warpstack_simd_lane() noexcept;
}

namespace warpstack::device {

inline abi::FileServiceBlock *findFileService() {
  return __warpstack_file_service();
}
inline abi::FileServiceBlock *givenFileService() { return findFileService(); }
inline int *errnoLocation() { return __warpstack_errno_location(); }

inline uint32_t pollWord(const volatile uint32_t *word) {
  return loadFresh(const_cast<const uint32_t *>(word));
}

/// GCC has one lane make the attempt where the warp is one thread.
inline bool claimWord(uint32_t *word) {
  return __sync_val_compare_and_swap(word, 0, 1) == 0;
}

// GCC's PTX is too old to ask which lanes are active, so each gets a turn.
using LaneMask = uint32_t;
inline LaneMask activeLanes() { return __warpstack_simd_lane() ? ~0U : 1; }
inline LaneMask ownLane() {
  auto lane = static_cast<LaneMask>(__warpstack_simd_lane());
  return lane ? lane : 1;
}
inline void endTurn(LaneMask) { asm volatile("" ::: "memory"); }

/// GCC's PTX has no sleep, and a fence takes its time.
inline void pause(uint32_t) { fenceSystem(); }

/// Arguments lie in order, each at a multiple of its size.
inline uint64_t takeArgument(uint64_t &next, uint64_t bytes) {
  next = (next + 2 * bytes - 1) / bytes * bytes;
  return next - bytes;
}

} // namespace warpstack::device

#include "runtime-stubs/device/files/platform/GccArguments.h"
