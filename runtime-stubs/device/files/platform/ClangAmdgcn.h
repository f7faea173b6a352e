// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Platform.h for Clang on AMDGCN, where the lanes of a wave move in lockstep.
#pragma once

#include "runtime-stubs/device/files/platform/Clang.h"

#include <stdarg.h>

namespace warpstack::device {

/// A wave of 32 lanes leaves the upper half zero.
using LaneMask = uint64_t;
inline LaneMask activeLanes() { return __builtin_amdgcn_ballot_w64(true); }
inline LaneMask ownLane() {
  return LaneMask{1} << __builtin_amdgcn_mbcnt_hi(
             UINT32_MAX, __builtin_amdgcn_mbcnt_lo(UINT32_MAX, 0));
}
inline void endTurn(LaneMask) { __builtin_amdgcn_wave_barrier(); }

/// The instruction takes a constant, in units of 64 cycles.
inline void pause(uint32_t nanoseconds) {
  if (nanoseconds < 2048)
    __builtin_amdgcn_s_sleep(2);
  else
    __builtin_amdgcn_s_sleep(64);
}

/// HSA has no console.
inline int printToConsole(const char *, va_list) { return -1; }

/// A va_list points to arguments that are aligned to 4 bytes. OpenMP's printf
/// aligns each to its size, and a list of those has this bit set.
constexpr uint64_t NaturallyAligned = 1;

class ArgumentCursor {
public:
  explicit ArgumentCursor(va_list from)
      : address(reinterpret_cast<uint64_t>(from)) {}

  template <typename T>
  T next() {
    static_assert(sizeof(T) == 4 || sizeof(T) == 8, "arguments are promoted");
    if (sizeof(T) == 8 && address & NaturallyAligned)
      address += address & 4;
    T value;
    __builtin_memcpy(&value, at<uint32_t>(address & ~NaturallyAligned),
                     sizeof value);
    address += sizeof value;
    return value;
  }

private:
  uint64_t address;
};

} // namespace warpstack::device
