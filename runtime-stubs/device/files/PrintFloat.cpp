// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The conversions a, e, f and g.
#include "runtime-stubs/device/files/Print.h"

namespace warpstack::device {
namespace {

constexpr int32_t FractionBits = 52;
constexpr int32_t FractionHexDigits = FractionBits / 4;
constexpr int32_t ExponentBias = 1023;
constexpr int32_t SpecialExponent = 0x7ff;

/// An exponent as it is written, with its letter and sign.
class ExponentText {
public:
  ExponentText(int32_t value, uint32_t leastDigits)
      : negative(value < 0), magnitude(negative ? -value : value),
        digits(countDigits(magnitude, 10)) {
    if (digits < leastDigits)
      digits = leastDigits;
  }

  int64_t length() const { return 2 + digits; }
  void put(Output &out, char letter) const {
    out.put(letter);
    out.put(negative ? '-' : '+');
    putDigits(out, magnitude, 10, digits);
  }

private:
  bool negative;
  uint32_t magnitude;
  uint32_t digits;
};

void printHexadecimal(Output &out, const PrintSpec &spec, char sign,
                      uint64_t mantissa, int32_t exponent) {
  int32_t digits = FractionHexDigits;
  if (spec.precision < 0) {
    for (; digits > 0 && mantissa % 16 == 0; --digits)
      mantissa /= 16;
  } else if (spec.precision < digits) {
    int32_t dropped = 4 * (digits - spec.precision);
    uint64_t half = uint64_t{1} << (dropped - 1);
    mantissa = (mantissa + half - 1 + (mantissa >> dropped & 1)) >> dropped;
    digits = spec.precision;
  }
  int64_t zeros = spec.precision > digits ? spec.precision - digits : 0;
  bool hasPoint = digits > 0 || spec.has(PrintSpec::Alternate);
  bool upper = spec.isUpperCase();
  ExponentText power(exponent, 1);

  int64_t padding = openField(out, spec, sign, upper ? 'X' : 'x',
                              1 + hasPoint + digits + zeros + power.length());
  putDigits(out, mantissa >> 4 * digits, 16, 1);
  out.repeat('.', hasPoint);
  putDigits(out, mantissa, 16, digits, upper);
  out.repeat('0', zeros);
  power.put(out, upper ? 'P' : 'p');
  out.repeat(' ', padding);
}

[[gnu::noinline]] void putDecimalDigits(Output &out, int64_t first,
                                        int64_t count) {
  for (; count > 0 && first < out.decimal.significantDigits(); --count)
    out.put(static_cast<char>('0' + out.decimal.digitAt(first++)));
  out.repeat('0', count);
}

void printDecimal(Output &out, const PrintSpec &spec, char sign) {
  Decimal &number = out.decimal;
  int style = toLower(spec.conversion);
  int64_t places = spec.precision < 0 ? 6 : spec.precision;
  bool scientific = style == 'e';
  if (style == 'g') {
    int64_t significant = places ? places : 1;
    int32_t pointBefore = number.point;
    number.round(significant);
    scientific = number.point < -3 || number.point > significant;
    // With '#', glibc keeps no zeros if rounding alone made it scientific.
    if (!spec.has(PrintSpec::Alternate) ||
        (scientific && pointBefore == significant))
      significant = number.significantDigits();
    places = significant - (scientific ? 1 : number.point);
    if (places < 0)
      places = 0;
  } else {
    number.round(places + (scientific ? 1 : number.point));
  }

  int64_t point = scientific ? 1 : number.point;
  int64_t whole = point > 0 ? point : 1;
  bool hasPoint = places > 0 || spec.has(PrintSpec::Alternate);
  ExponentText power(number.point - 1, 2);
  int64_t padding =
      openField(out, spec, sign, 0,
                whole + hasPoint + places + (scientific ? power.length() : 0));
  putDecimalDigits(out, point - whole, whole);
  out.repeat('.', hasPoint);
  putDecimalDigits(out, point, places);
  if (scientific)
    power.put(out, spec.isUpperCase() ? 'E' : 'e');
  out.repeat(' ', padding);
}

} // namespace

[[gnu::noinline]] void printFloat(Output &out, PrintSpec &spec, double value) {
  auto bits = __builtin_bit_cast(uint64_t, value);
  char sign = spec.sign(bits >> 63);
  uint64_t mantissa = bits & ((uint64_t{1} << FractionBits) - 1);
  auto biased = static_cast<int32_t>(bits >> FractionBits & SpecialExponent);

  if (biased == SpecialExponent) {
    spec.flags &= ~PrintSpec::Zeros;
    int64_t padding = openField(out, spec, sign, 0, 3);
    out.put(spec.isUpperCase() ? (mantissa ? "NAN" : "INF")
                               : (mantissa ? "nan" : "inf"));
    out.repeat(' ', padding);
    return;
  }

  if (biased)
    mantissa |= uint64_t{1} << FractionBits;
  int32_t exponent = (biased ? biased : 1) - ExponentBias;
  if (toLower(spec.conversion) == 'a') {
    printHexadecimal(out, spec, sign, mantissa, mantissa ? exponent : 0);
  } else {
    out.decimal.assign(mantissa, exponent - FractionBits);
    printDecimal(out, spec, sign);
  }
}

} // namespace warpstack::device
