// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the formats of printf and scanf have in common.
#pragma once

#include "runtime-stubs/device/files/Bytes.h"
#include "runtime-stubs/device/files/Decimal.h"
#include "runtime-stubs/device/files/Streams.h"

#include <stdarg.h>

namespace warpstack::device {

/// `l`, `j`, `z` and `t` are Long. `ll`, `q` and `L` are LongLong.
enum class Length : uint8_t { Char, Short, Int, Long, LongLong };

inline Length parseLength(const char *&format) {
  char c = *format++;
  if (c == 'h' || c == 'l') {
    if (*format != c)
      return c == 'h' ? Length::Short : Length::Long;
    ++format;
    return c == 'h' ? Length::Char : Length::LongLong;
  }
  if (c == 'q' || c == 'L')
    return Length::LongLong;
  if (c == 'j' || c == 'z' || c == 'Z' || c == 't')
    return Length::Long;
  --format;
  return Length::Int;
}

/// Gives -1 for a number that does not fit.
[[gnu::noinline]] inline int32_t parseNumber(const char *&format) {
  int64_t number = 0;
  for (; isDigit(*format); ++format)
    if (number <= INT32_MAX)
      number = number * 10 + (*format - '0');
  return number > INT32_MAX ? -1 : static_cast<int32_t>(number);
}

/// Reads "N$" if that comes next. Otherwise gives zero.
inline int32_t parsePosition(const char *&format) {
  const char *next = format;
  int32_t position = isDigit(*next) ? parseNumber(next) : 0;
  if (position <= 0 || *next != '$')
    return 0;
  format = next + 1;
  return position;
}

inline bool isFloatConversion(char conversion) {
  int c = toLower(conversion);
  return c == 'a' || (c >= 'e' && c <= 'g');
}

inline void storeInteger(void *to, Length length, uint64_t value) {
  if (length == Length::Char)
    *static_cast<uint8_t *>(to) = static_cast<uint8_t>(value);
  else if (length == Length::Short)
    *static_cast<uint16_t *>(to) = static_cast<uint16_t>(value);
  else if (length == Length::Int)
    *static_cast<uint32_t *>(to) = static_cast<uint32_t>(value);
  else
    *static_cast<uint64_t *>(to) = value;
}

/// A call's variable arguments, which numbered conversions read in any order.
class Arguments {
public:
  explicit Arguments(va_list list) : first(list), rest(list) {}

  template <typename T>
  T next() {
    return rest.next<T>();
  }
  void restart() { rest = first; }

private:
  ArgumentCursor first, rest;
};

inline Decimal &decimalOf(const Descriptor &file) {
  static_assert(abi::StreamBufferBytes + sizeof(Decimal) <=
                abi::StreamWorkspaceBytes);
  return *reinterpret_cast<Decimal *>(workspaceOf(file) +
                                      abi::StreamBufferBytes);
}

} // namespace warpstack::device
