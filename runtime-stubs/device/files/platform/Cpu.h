// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Platform.h for the host's own processor, where each thread stands for a warp
// of one lane. Tests and benchmarks run the device code this way.
#pragma once

#include "runtime-stubs/device/files/platform/StandardArguments.h"

#include <errno.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>

namespace warpstack::device {

struct Index {
  uint32_t x, y, z;
};
inline Index threadIndex() { return {}; }
inline Index blockIndex() { return {}; }

template <typename T>
inline T *at(uint64_t address) {
  return reinterpret_cast<T *>(address);
}

inline uint32_t pollWord(const volatile uint32_t *word) { return *word; }
inline bool claimWord(uint32_t *word) {
  return __sync_bool_compare_and_swap(word, 0, 1);
}
inline void fenceDevice() { __atomic_thread_fence(__ATOMIC_ACQ_REL); }
inline void fenceSystem() { fenceDevice(); }
[[noreturn]] inline void trap() { __builtin_trap(); }

/// Takes the place of the launch block.
inline abi::FileServiceBlock *cpuFileService = nullptr;
inline abi::FileServiceBlock *findFileService() { return cpuFileService; }
inline abi::FileServiceBlock *givenFileService() { return cpuFileService; }
inline int *errnoLocation() { return &errno; }

using LaneMask = uint32_t;
inline LaneMask activeLanes() { return 1; }
inline LaneMask ownLane() { return 1; }
inline void endTurn(LaneMask) {}
inline void pause(uint32_t) { sched_yield(); }

inline int printToConsole(const char *format, va_list list) {
  return vprintf(format, list);
}

[[noreturn]] inline void failWithoutService(const char *message,
                                            const char *site) {
  fprintf(stderr, "%s: %s\n", site, message);
  trap();
}

using LongDouble = long double;

} // namespace warpstack::device
