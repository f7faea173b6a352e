// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The tables that the macros of glibc's <ctype.h> read, for the C locale.
// Device code is compiled with the host's headers, and no device library has
// them.
#pragma once

#include <stdint.h>

namespace warpstack::device {

/// As glibc numbers them on a little-endian host.
enum CharacterClass : uint16_t {
  Blank = 1U << 0,
  Control = 1U << 1,
  Punctuation = 1U << 2,
  Alphanumeric = 1U << 3,
  Upper = 1U << 8,
  Lower = 1U << 9,
  Letter = 1U << 10,
  Digit = 1U << 11,
  HexDigit = 1U << 12,
  Space = 1U << 13,
  Printable = 1U << 14,
  Graphic = 1U << 15,
};

constexpr bool isBetween(int c, int first, int last) {
  return c >= first && c <= last;
}

constexpr uint16_t classesOf(int c) {
  bool upper = isBetween(c, 'A', 'Z');
  bool lower = isBetween(c, 'a', 'z');
  bool digit = isBetween(c, '0', '9');
  bool alphanumeric = upper || lower || digit;
  bool graphic = isBetween(c, '!', '~');
  return Blank * (c == ' ' || c == '\t') |
         Control * (isBetween(c, 0, 31) || c == 127) |
         Punctuation * (graphic && !alphanumeric) |
         Alphanumeric * alphanumeric | Upper * upper | Lower * lower |
         Letter * (upper || lower) | Digit * digit |
         HexDigit * (digit || isBetween(c | 32, 'a', 'f')) |
         Space * (c == ' ' || isBetween(c, '\t', '\r')) |
         Printable * (graphic || c == ' ') | Graphic * graphic;
}

/// A negative `char` stands for its byte, but -1 is EOF.
constexpr int32_t asByte(int c) { return isBetween(c, -128, -2) ? c + 256 : c; }

constexpr int32_t lowerCaseOf(int c) {
  return isBetween(c, 'A', 'Z') ? c + 32 : asByte(c);
}

constexpr int32_t upperCaseOf(int c) {
  return isBetween(c, 'a', 'z') ? c - 32 : asByte(c);
}

constexpr int Negatives = 128;

/// Has an entry for each `signed char` and each `unsigned char`.
template <typename T>
class CharacterTable {
public:
  constexpr explicit CharacterTable(T (*entryFor)(int)) {
    for (int c = -Negatives; c < 256; ++c)
      entries[Negatives + c] = entryFor(c);
  }

  constexpr const T *origin() const { return entries + Negatives; }

private:
  T entries[Negatives + 256] = {};
};

/// Where a pointer to the table's entry for zero is.
template <typename T, T (*EntryFor)(int)>
static const T *const *tableLocation() {
  static constexpr CharacterTable<T> table(EntryFor);
  static constexpr const T *origin = table.origin();
  return &origin;
}

} // namespace warpstack::device
