// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Formatted output, byte for byte as glibc's in the C locale.
#pragma once

#include "runtime-stubs/device/files/Conversion.h"

namespace warpstack::device {

/// Collects text for a stream, or in a string, which drops what does not fit.
class Output {
public:
  /// The stream must have started writing.
  explicit Output(Descriptor &file)
      : decimal(decimalOf(file)), file(&file), buffer(workspaceOf(file)),
        capacity(abi::StreamBufferBytes) {}
  Output(char *string, uint32_t capacity, Decimal &decimal)
      : decimal(decimal), buffer(string), capacity(capacity) {}

  void put(char character);
  void put(const char *text, uint64_t count);
  void put(const char *text) { put(text, textLength(text)); }
  /// Does nothing unless `count` is positive.
  void repeat(char character, int64_t count);

  uint64_t total() const { return passedOn + used; }
  /// Gives the total, or -1 with errno set.
  int finish();

  Decimal &decimal;

private:
  void passOn();

  Descriptor *file = nullptr;
  char *buffer;
  uint32_t capacity;
  uint32_t used = 0;
  uint64_t passedOn = 0;
  bool failed = false;
};

struct PrintSpec {
  enum Flag : uint8_t {
    Alternate = 1U << 0,
    Grouped = 1U << 1,
    Plus = 1U << 2,
    Space = 1U << 3,
    Left = 1U << 4,
    Zeros = 1U << 5,
    LocalDigits = 1U << 6,
  };
  /// The character of each flag, from the lowest.
  static constexpr const char *FlagCharacters = "#'+ -0I";

  int32_t width = 0;
  /// Negative if there is none.
  int32_t precision = -1;
  uint8_t flags = 0;
  Length length = Length::Int;
  char conversion = 0;

  bool has(Flag flag) const { return flags & flag; }
  bool isUpperCase() const { return conversion < 'a'; }
  /// Or NUL.
  char sign(bool negative) const {
    return negative ? '-' : has(Plus) ? '+' : has(Space) ? ' ' : '\0';
  }
};

/// Starts a field of `length` more characters: its padding, and its sign and
/// "0" `radix` unless they are NUL. Gives the spaces that must follow it.
int64_t openField(Output &out, const PrintSpec &spec, char sign, char radix,
                  int64_t length);
uint32_t countDigits(uint64_t value, uint32_t base);
/// Writes exactly `count` digits.
void putDigits(Output &out, uint64_t value, uint32_t base, uint32_t count,
               bool upperCase = false);
void printFloat(Output &out, PrintSpec &spec, double value);

/// The text for an error's number, or null if it has none.
const char *errorText(int error);
void putErrorText(Output &out, int error);

/// `error` is what %m describes. Gives the result of printf.
int print(Output &out, const char *format, Arguments &arguments, int error);

} // namespace warpstack::device
