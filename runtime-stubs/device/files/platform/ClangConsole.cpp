// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A printf with glibc's text and result, which has NVIDIA's driver print the
// finished text. No frame is large enough to need a soft stack.
#include "runtime-stubs/device/files/Print.h"

extern "C" int vprintf(const char *format, va_list list);

namespace warpstack::device {
namespace {

constexpr uint32_t ShortTextBytes = 256;

/// Gives the result of printf, and the length of what it would print.
[[gnu::noinline]] int formatInto(char *text, uint32_t capacity,
                                 const char *format, va_list list,
                                 uint64_t &length) {
  Arguments arguments(list);
  Decimal decimal;
  Output out(text, capacity, decimal);
  int result = print(out, format, arguments, 0);
  length = out.total();
  text[lesser<uint64_t>(length, capacity)] = 0;
  return result;
}

/// The driver keeps other threads' output out of a call's.
void printText(const char *text, uint64_t length) {
  for (const char *end = text + length; text < end;) {
    struct {
      const char *text;
      int nul;
    } arguments = {text, 0};
    text += textLength(text) + 1;
    vprintf(text <= end ? "%s%c" : "%s", reinterpret_cast<char *>(&arguments));
  }
}

} // namespace

/// Output has no stream here.
uint64_t writeStream(Descriptor &, const void *, uint64_t) { trap(); }

extern "C" [[gnu::noinline]] int __warpstack_vprintf(const char *format,
                                                     va_list list) {
  char text[ShortTextBytes];
  uint64_t length = 0;
  int result = formatInto(text, sizeof text - 1, format, list, length);
  if (length < sizeof text) {
    printText(text, length);
  } else if (auto *whole = static_cast<char *>(
                 length < INT32_MAX ? __builtin_malloc(length + 1) : nullptr)) {
    // Another thread may have changed a string meanwhile.
    uint64_t room = length;
    result = formatInto(whole, room, format, list, length);
    printText(whole, lesser(length, room));
    __builtin_free(whole);
  } else {
    vprintf(format, list);
  }
  return result;
}

} // namespace warpstack::device
