// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Platform.h for GCC on nvptx. Outside a simd region a warp is one thread,
// whose lanes all run the same code on the same values. Inside, each lane makes
// its own calls.
#pragma once

#include "runtime-stubs/device/Target.h"

#include <stdarg.h>

extern "C" {
// The plugin writes these into each program that uses files.
[[gnu::const]] warpstack::abi::FileServiceBlock *
__warpstack_file_service() noexcept;
int *__warpstack_errno_location() noexcept;
/// The lane's own bit in a simd region, and otherwise zero.
uint64_t __warpstack_simd_lane() noexcept;
/// The driver's.
int __warpstack_console(const char *format, const void *arguments) noexcept
    asm("vprintf");
}

namespace warpstack::device {

inline abi::FileServiceBlock *findFileService() {
  return __warpstack_file_service();
}
inline abi::FileServiceBlock *givenFileService() { return findFileService(); }
inline int *errnoLocation() { return __warpstack_errno_location(); }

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

/// GCC makes a volatile load a plain one, which only a fence keeps in its loop.
inline void pause(uint32_t) { fenceSystem(); }

/// The host's va_list is compiled for the device, which keeps in its first word
/// the address of the next argument. The offload compiler fails on va_arg.
class ArgumentCursor {
public:
  explicit ArgumentCursor(va_list list)
      : address(*reinterpret_cast<Address *>(list)) {}

  template <typename T>
  T next() {
    address = (address + 2 * sizeof(T) - 1) / sizeof(T) * sizeof(T);
    return *at<T>(address - sizeof(T));
  }

  using Address [[gnu::may_alias]] = uint64_t;
  uint64_t address;
};

inline int printToConsole(const char *format, va_list list) {
  return __warpstack_console(format, at<void>(ArgumentCursor(list).address));
}

using LongDouble = double;

} // namespace warpstack::device
