// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Printing to a descriptor, in one write.
#include "runtime-stubs/device/files/Api.h"
#include "runtime-stubs/device/files/Platform.h"

namespace warpstack::device {

// A device's list is a place, which the callee's copy leaves as it is.
[[gnu::noinline]] int gpu_vdprintf(int descriptor, const char *format,
                                   va_list list) {
  int length = gpu_vsnprintf(nullptr, 0, format, list);
  if (length < 0)
    return length;
  auto *text = static_cast<char *>(__builtin_alloca(size_t{1} + length));
  gpu_vsnprintf(text, size_t{1} + length, format, list);
  return static_cast<int>(gpu_write(descriptor, text, length));
}

int gpu_dprintf(int descriptor, const char *format, ...) {
  WARPSTACK_WITH_LIST(format, gpu_vdprintf(descriptor, format, list));
}

int gpu_dprintf_chk(int descriptor, int, const char *format, ...) {
  WARPSTACK_WITH_LIST(format, gpu_vdprintf(descriptor, format, list));
}

int gpu_vdprintf_chk(int descriptor, int, const char *format, va_list list) {
  return gpu_vdprintf(descriptor, format, list);
}

} // namespace warpstack::device
