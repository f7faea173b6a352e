// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The part of Platform.h that Clang's targets share. Each lane is a thread.
#pragma once

#include "entry-abi/LaunchBlock.h"
#include "runtime-stubs/device/clang/Block.h"

namespace warpstack::device {

inline abi::FileServiceBlock *givenFileService() {
  return at<abi::FileServiceBlock>(
      at<abi::LaunchBlock>(blockContext().launchBlock)->fileService);
}

inline abi::FileServiceBlock *findFileService() {
  return hasEntry() && blockContext().launchBlock ? givenFileService()
                                                  : nullptr;
}

/// Threads that have no slice share one.
inline int errnoWithoutEntry;

[[gnu::noinline]] inline int *errnoLocation() {
  return hasEntry() ? at<int>(ownSlice() + abi::SliceErrnoOffset)
                    : &errnoWithoutEntry;
}

inline uint32_t pollWord(const volatile uint32_t *word) { return *word; }
inline bool claimWord(uint32_t *word) {
  return compareAndSwap(word, 0, 1) == 0;
}

[[noreturn]] inline void failWithoutService(const char *message,
                                            const char *site) {
  fail(message, site);
}

using LongDouble = double;

} // namespace warpstack::device
