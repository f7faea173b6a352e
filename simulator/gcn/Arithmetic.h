// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Functions that several families of instructions share.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace gpusim::gcn {

/// A comparison is the set of these relations for which it is true.
template <typename T>
unsigned relationOf(T a, T b) {
  return a < b ? 1 : a == b ? 2 : a > b ? 4 : 8;
}

// Each name's position is its set of relations.
inline constexpr const char *integerRelations[] = {"f",  "lt", "eq", "le",
                                                   "gt", "ne", "ge", "t"};
inline constexpr const char *floatRelations[] = {
    "f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
    "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"};

// These ignore a NaN, and put -0 before +0.
template <typename Real>
Real minimum(Real a, Real b) {
  return a < b || std::isnan(b) || (a == b && std::signbit(a)) ? a : b;
}
template <typename Real>
Real maximum(Real a, Real b) {
  return a > b || std::isnan(b) || (a == b && std::signbit(b)) ? a : b;
}

template <typename Integer>
Integer truncate(double value) {
  using Limits = std::numeric_limits<Integer>;
  return std::isnan(value) ? 0
                           : static_cast<Integer>(std::clamp<double>(
                                 value, Limits::min(), Limits::max()));
}

template <typename T>
T saturate(int64_t exact) {
  using Limits = std::numeric_limits<T>;
  return static_cast<T>(
      std::clamp<int64_t>(exact, Limits::min(), Limits::max()));
}

inline int32_t exponentOf(double value) {
  return std::isfinite(value) && value != 0 ? std::ilogb(value) + 1 : 0;
}

/// The number of a value's bit in the mask of v_cmp_class.
inline unsigned classOf(uint64_t bits, int exponentBits, int fractionBits) {
  uint64_t sign = uint64_t{1} << (exponentBits + fractionBits);
  uint64_t leastNormal = uint64_t{1} << fractionBits;
  uint64_t infinity = sign - leastNormal;
  uint64_t magnitude = bits & (sign - 1);
  if (magnitude > infinity)
    return bits >> (fractionBits - 1) & 1;
  unsigned fromZero =
      (magnitude != 0) + (magnitude >= leastNormal) + (magnitude == infinity);
  return bits & sign ? 5 - fromZero : 6 + fromZero;
}

template <typename T>
T reverseBits(T value) {
  T reversed = 0;
  for (unsigned bit = 0; bit < 8 * sizeof(T); ++bit, value >>= 1)
    reversed = reversed << 1 | (value & 1);
  return reversed;
}

/// The position of the first set bit from either end, or -1.
template <typename T>
int32_t lowestBit(T value) {
  return value ? std::countr_zero(value) : -1;
}
template <typename T>
int32_t highestBit(T value) {
  return value ? std::countl_zero(value) : -1;
}

/// Extends the field according to T's sign.
template <typename T>
T extractField(T value, unsigned position, unsigned width) {
  constexpr unsigned bits = 8 * sizeof(T);
  value >>= position % bits;
  if (width == 0 || width >= bits)
    return width == 0 ? 0 : value;
  return static_cast<T>(static_cast<uint64_t>(value) << (bits - width)) >>
         (bits - width);
}

} // namespace gpusim::gcn
