// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Printing to a string, which is how programs make the names of files.
#include "runtime-stubs/device/files/Api.h"
#include "runtime-stubs/device/files/Print.h"

namespace warpstack::device {

[[gnu::noinline]] int gpu_vsnprintf(char *text, size_t size, const char *format,
                                    va_list list) {
  Arguments arguments(list);
  Decimal decimal;
  uint32_t capacity = size ? lesser<size_t>(size - 1, INT32_MAX) : 0;
  Output out(text, capacity, decimal);
  int result = print(out, format, arguments, *errnoLocation());
  if (size)
    text[lesser<uint64_t>(out.total(), capacity)] = 0;
  return result;
}

int gpu_vsprintf(char *text, const char *format, va_list list) {
  return gpu_vsnprintf(text, SIZE_MAX, format, list);
}

int gpu_vsnprintf_chk(char *text, size_t size, int, size_t room,
                      const char *format, va_list list) {
  if (size > room)
    reportBufferOverflow();
  return gpu_vsnprintf(text, size, format, list);
}

int gpu_vsprintf_chk(char *text, int, size_t room, const char *format,
                     va_list list) {
  int length = gpu_vsnprintf(text, room, format, list);
  if (length >= 0 && static_cast<size_t>(length) >= room)
    reportBufferOverflow();
  return length;
}

int gpu_snprintf(char *text, size_t size, const char *format, ...) {
  WARPSTACK_WITH_LIST(format, gpu_vsnprintf(text, size, format, list));
}

int gpu_sprintf(char *text, const char *format, ...) {
  WARPSTACK_WITH_LIST(format, gpu_vsprintf(text, format, list));
}

int gpu_snprintf_chk(char *text, size_t size, int level, size_t room,
                     const char *format, ...) {
  WARPSTACK_WITH_LIST(format,
                      gpu_vsnprintf_chk(text, size, level, room, format, list));
}

int gpu_sprintf_chk(char *text, int level, size_t room, const char *format,
                    ...) {
  WARPSTACK_WITH_LIST(format,
                      gpu_vsprintf_chk(text, level, room, format, list));
}

} // namespace warpstack::device
