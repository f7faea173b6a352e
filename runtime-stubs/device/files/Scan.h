// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Formatted input. It takes the same characters as glibc's does in the C
// locale, also where a conversion fails.
#pragma once

#include "runtime-stubs/device/files/Conversion.h"

namespace warpstack::device {

/// The characters of a stream or of a string.
class Input {
public:
  explicit Input(Descriptor &file) : decimal(&decimalOf(file)), file(&file) {}
  Input(const char *string, Decimal *decimal)
      : decimal(decimal), string(string) {}

  /// The next character, or EndOfFile.
  int peek();
  /// The same, but EndOfFile also once the field is used up.
  int peekInField() { return fieldLeft ? peek() : EndOfFile; }
  /// Takes the character that was seen.
  void skip();
  /// Takes the field's next character if it is `lowerCase`, in either case.
  bool accept(char lowerCase);
  /// Takes characters up to and with the first that differs.
  bool expect(const char *lowerCase);
  /// Takes a sign if there is one. True for a minus.
  bool takeSign();

  /// Only floats need it.
  Decimal *decimal;
  uint64_t fieldLeft = 0;
  uint64_t taken = 0;

private:
  Descriptor *file = nullptr;
  const char *string = nullptr;
  bool ended = false;
};

constexpr uint32_t MaxBase = 36;

/// MaxBase for what is no digit in any base.
inline uint32_t digitValue(int c) {
  c = toLower(c);
  return isDigit(c) ? c - '0' : c >= 'a' && c <= 'z' ? c - 'a' + 10 : MaxBase;
}

/// Takes the field's digits. A number that does not fit 64 bits sets errno, and
/// gives the nearest that does.
uint64_t scanDigits(Input &in, uint32_t base, bool negative, bool isSigned);

/// Gives the bits of the nearest float or double. False if there is no number.
bool scanFloat(Input &in, bool isDouble, uint64_t &bits);

/// Gives the result of scanf.
int scan(Input &in, const char *format, Arguments &arguments);

} // namespace warpstack::device
