// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Platform.h for Clang on NVPTX, where each lane is a thread.
#pragma once

#include "entry-abi/BlockContext.h"
#include "entry-abi/LaunchBlock.h"
#include "runtime-stubs/device/Target.h"
#include "runtime-stubs/device/files/platform/StandardArguments.h"

extern "C" {
/// abi::BlockContextSymbol.
[[gnu::weak, clang::loader_uninitialized]] WARPSTACK_SHARED volatile warpstack::
    abi::BlockContext __warpstack_block;
/// The driver's, whose arguments lie in memory as those of a va_list do.
int vprintf(const char *format, va_list list);
}

namespace warpstack::device {

inline bool hasEntry() {
  return __warpstack_block.key == (abi::BlockKeyMagic ^ launchNumber());
}

inline abi::FileServiceBlock *givenFileService() {
  return at<abi::FileServiceBlock>(
      at<abi::LaunchBlock>(__warpstack_block.launchBlock)->fileService);
}

inline abi::FileServiceBlock *findFileService() {
  return hasEntry() && __warpstack_block.launchBlock ? givenFileService()
                                                     : nullptr;
}

/// Threads that have no slice share one.
inline int errnoWithoutEntry;

[[gnu::noinline]] inline int *errnoLocation() {
  if (!hasEntry())
    return &errnoWithoutEntry;
  Index index = threadIndex();
  Index size = blockSize();
  uint64_t thread = index.x + size.x * (index.y + size.y * index.z);
  return at<int>(__warpstack_block.slotBase +
                 thread * __warpstack_block.sliceBytes + abi::SliceErrnoOffset);
}

inline bool claimWord(uint32_t *word) {
  return compareAndSwap(word, 0, 1) == 0;
}

using LaneMask = uint32_t;
inline LaneMask activeLanes() { return __nvvm_activemask(); }
inline LaneMask ownLane() { return 1U << __nvvm_read_ptx_sreg_laneid(); }
inline void endTurn(LaneMask lanes) { __nvvm_bar_warp_sync(lanes); }
/// The plugin removes this for processors that lack it.
inline void pause(uint32_t nanoseconds) { __nvvm_nanosleep(nanoseconds); }

inline int printToConsole(const char *format, va_list list) {
  return vprintf(format, list);
}

using LongDouble = double;

} // namespace warpstack::device
