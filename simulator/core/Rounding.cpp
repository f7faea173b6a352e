// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "core/Rounding.h"

#include <algorithm>
#include <bit>

namespace gpusim {

constexpr int doubleFractionBits = 52;

double roundToInteger(double value, Rounding rounding) {
  switch (rounding) {
  case Rounding::NearestEven:
    return std::nearbyint(value);
  case Rounding::Zero:
    return std::trunc(value);
  case Rounding::Down:
    return std::floor(value);
  case Rounding::Up:
    return std::ceil(value);
  case Rounding::NearestAway:
    break;
  }
  return std::round(value);
}

double sumRoundedToOdd(double a, double b) {
  double sum = a + b;
  double error = std::fabs(a) < std::fabs(b) ? a - (sum - b) : b - (sum - a);
  if (!std::isfinite(sum) || error == 0 || std::bit_cast<uint64_t>(sum) & 1)
    return sum;
  return std::nextafter(sum, error * INFINITY);
}

double FloatFormat::decode(uint64_t bits) const {
  int maxExponent = (1 << exponentBits) - 1;
  uint64_t hiddenBit = uint64_t{1} << fractionBits;
  int exponent = static_cast<int>(bits >> fractionBits) & maxExponent;
  uint64_t fraction = bits & (hiddenBit - 1);
  // Infinity or a NaN, unless the exponent says otherwise.
  auto magnitude =
      std::bit_cast<double>(std::bit_cast<uint64_t>(double{INFINITY}) |
                            fraction << (doubleFractionBits - fractionBits));
  if (exponent != maxExponent)
    magnitude =
        std::ldexp(exponent ? fraction | hiddenBit : fraction,
                   std::max(exponent, 1) - maxExponent / 2 - fractionBits);
  return bits >> (exponentBits + fractionBits) & 1 ? -magnitude : magnitude;
}

uint64_t FloatFormat::encode(double value, Rounding rounding) const {
  uint64_t signBit = uint64_t{1} << (exponentBits + fractionBits);
  uint64_t infinity = signBit - (uint64_t{1} << fractionBits);
  if (std::isnan(value))
    return signBit - 1;
  uint64_t sign = std::signbit(value) ? signBit : 0;
  if (std::isinf(value))
    return sign | infinity;

  int minExponent = 2 - (1 << (exponentBits - 1));
  int exponent = std::max(std::ilogb(value), minExponent);
  auto significand = static_cast<uint64_t>(std::fabs(
      roundToInteger(std::ldexp(value, fractionBits - exponent), rounding)));
  // The hidden bit, and a carry out of it, add themselves to the exponent.
  uint64_t magnitude =
      (static_cast<uint64_t>(exponent - minExponent) << fractionBits) +
      significand;
  bool towardZero = rounding == Rounding::Zero ||
                    rounding == (sign ? Rounding::Up : Rounding::Down);
  return sign | std::min(magnitude, towardZero ? infinity - 1 : infinity);
}

uint64_t FloatFormat::encodeKeepingNan(double value, Rounding rounding) const {
  if (!std::isnan(value))
    return encode(value, rounding);
  uint64_t quiet = uint64_t{1} << (fractionBits - 1);
  uint64_t payload =
      std::bit_cast<uint64_t>(value) >> (doubleFractionBits - fractionBits);
  return encode(std::copysign(INFINITY, value), rounding) | quiet |
         payload % quiet;
}

} // namespace gpusim
