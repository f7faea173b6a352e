// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Exact decimal arithmetic, as much as it takes to print and to read a double
// with correct rounding: multiplying and dividing by powers of two.
#pragma once

#include <stdint.h>

namespace warpstack::device {

/// The number 0.d[0]d[1]... times 10 to the power `point`. It is too large for
/// a hardware stack, so streams keep one in their workspace.
class Decimal {
public:
  /// `mantissa` times 2 to the power `exponent`.
  void assign(uint64_t mantissa, int32_t exponent);

  /// Reading: clear, append each digit from the first that is not zero, and
  /// set `point`.
  void clear() { count = point = inexact = 0; }
  void append(uint32_t digit);

  /// Keeps the first `kept` digits. A tie goes to the even one.
  void round(int64_t kept);

  /// Gives the top 60 bits, of which the lowest is also set if any is lost, and
  /// the power of two to multiply them by. The number is then used up.
  uint64_t toBinary(int32_t &exponent);

  bool isZero() const { return count == 0; }
  /// Without the zeros at the end.
  int32_t significantDigits() const { return count; }
  uint32_t digitAt(int64_t index) const {
    return index >= 0 && index < count ? digits[index] : 0;
  }

  int32_t point;

private:
  void shiftLeft(uint32_t bits);
  void shiftRight(uint32_t bits);
  void trim();

  /// A number halfway between two doubles has at most 768 digits.
  static constexpr int32_t Capacity = 800;
  /// Ten times two to this power fits 64 bits.
  static constexpr int32_t MaxShift = 60;

  int32_t count;
  /// Digits that were not zero did not fit.
  uint32_t inexact;
  uint8_t digits[Capacity + 20];
};

} // namespace warpstack::device
