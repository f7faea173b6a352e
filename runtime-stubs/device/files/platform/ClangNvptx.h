// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Platform.h for Clang on NVPTX.
#pragma once

#include "runtime-stubs/device/files/platform/Clang.h"
#include "runtime-stubs/device/files/platform/StandardArguments.h"

/// The driver's, whose arguments lie in memory as those of a va_list do.
extern "C" int vprintf(const char *format, va_list list);

namespace warpstack::device {

using LaneMask = uint32_t;
inline LaneMask activeLanes() { return __nvvm_activemask(); }
inline LaneMask ownLane() { return 1U << __nvvm_read_ptx_sreg_laneid(); }
inline void endTurn(LaneMask lanes) { __nvvm_bar_warp_sync(lanes); }
/// The plugin removes this for processors that lack it.
inline void pause(uint32_t nanoseconds) { __nvvm_nanosleep(nanoseconds); }

inline int printToConsole(const char *format, va_list list) {
  return vprintf(format, list);
}

} // namespace warpstack::device
