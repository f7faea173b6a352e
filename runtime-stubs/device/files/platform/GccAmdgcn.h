// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Platform.h for GCC on amdgcn, where a wave is one thread.
#pragma once

#include "entry-abi/LaunchBlock.h"
#include "runtime-stubs/device/Target.h"

namespace warpstack::device {

inline abi::FileServiceBlock *givenFileService() {
  return at<abi::FileServiceBlock>(
      at<abi::LaunchBlock>(launchBlock())->fileService);
}
inline abi::FileServiceBlock *findFileService() {
  return launchBlock() ? givenFileService() : nullptr;
}
inline int *errnoLocation() { return &__warpstack_wave()->error; }

inline uint32_t pollWord(const volatile uint32_t *word) { return *word; }
inline bool claimWord(uint32_t *word) {
  return compareAndSwap(word, 0, 1) == 0;
}

using LaneMask = uint32_t;
inline LaneMask activeLanes() { return 1; }
inline LaneMask ownLane() { return 1; }
inline void endTurn(LaneMask) {}

/// The fence keeps a load in its loop, and makes it fetch again.
inline void pause(uint32_t) {
  asm volatile("s_sleep 2");
  fenceSystem();
}

/// Arguments lie downwards, 8 bytes apart.
inline uint64_t takeArgument(uint64_t &next, uint64_t) { return next -= 8; }

} // namespace warpstack::device

#include "runtime-stubs/device/files/platform/GccArguments.h"
