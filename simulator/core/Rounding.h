// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Rounding, and the floating-point formats that the host has no type for.
#pragma once

#include <cmath>
#include <cstdint>

namespace gpusim {

enum class Rounding : uint8_t { NearestEven, Zero, Down, Up, NearestAway };

double roundToInteger(double value, Rounding rounding);

/// Makes the last bit of an inexact sum odd, so that rounding it again to a
/// narrower format gives what rounding the exact sum would.
double sumRoundedToOdd(double a, double b);

/// Replaces a subnormal number with a zero of the same sign.
inline float flushed(float value) {
  return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0F, value)
                                                : value;
}

/// An IEEE 754 binary format narrower than double.
struct FloatFormat {
  int exponentBits;
  int fractionBits;

  double decode(uint64_t bits) const;
  /// Every NaN becomes the positive one with all fraction bits set.
  uint64_t encode(double value, Rounding rounding) const;
  /// A NaN becomes quiet, and keeps its sign and leading bits.
  uint64_t encodeKeepingNan(double value, Rounding rounding) const;
};

constexpr FloatFormat halfFormat{5, 10};
constexpr FloatFormat bfloatFormat{8, 7};
constexpr FloatFormat tensorFloatFormat{8, 10};

} // namespace gpusim
