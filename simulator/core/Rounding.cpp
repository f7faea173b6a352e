// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "core/Rounding.h"

#include <algorithm>
#include <cmath>

namespace gpusim {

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

double FloatFormat::decode(uint64_t bits) const {
  int maxExponent = (1 << exponentBits) - 1;
  uint64_t hiddenBit = uint64_t{1} << fractionBits;
  int exponent = static_cast<int>(bits >> fractionBits) & maxExponent;
  uint64_t fraction = bits & (hiddenBit - 1);
  double magnitude = fraction ? NAN : INFINITY;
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

} // namespace gpusim
