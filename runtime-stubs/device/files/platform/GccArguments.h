// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The part of Platform.h that is about variable arguments and the console,
// under GCC. The target has defined takeArgument, which gives an argument's
// address and steps past it.
#pragma once

#include <stdarg.h>

/// The driver's on nvptx, and newlib's on amdgcn.
extern "C" int __warpstack_console(const char *format,
                                   const void *arguments) noexcept
    asm("vprintf");
extern "C" int __warpstack_console_line(const char *text) noexcept asm("puts");

namespace warpstack::device {

/// The host's va_list is compiled for the device, which keeps in its first word
/// where the next argument is. The offload compiler fails on va_arg.
class ArgumentCursor {
public:
  explicit ArgumentCursor(va_list list)
      : address(*reinterpret_cast<Address *>(list)) {}

  template <typename T>
  T next() {
    return *at<T>(takeArgument(address, sizeof(T)));
  }

  using Address [[gnu::may_alias]] = uint64_t;
  uint64_t address;
};

inline int printToConsole(const char *format, va_list list) {
  return __warpstack_console(format, at<void>(ArgumentCursor(list).address));
}

[[noreturn]] inline void failWithoutService(const char *message,
                                            const char *site) {
  __warpstack_console_line(site);
  __warpstack_console_line(message);
  trap();
}

using LongDouble = double;

} // namespace warpstack::device
