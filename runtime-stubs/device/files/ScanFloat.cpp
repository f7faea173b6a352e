// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reading a float or a double, correctly rounded.
#include "runtime-stubs/device/files/HostGlibc.h"
#include "runtime-stubs/device/files/Scan.h"

namespace warpstack::device {
namespace {

struct FloatFormat {
  int32_t fractionBits;
  int32_t exponentBits;

  int32_t bias() const { return (1 << (exponentBits - 1)) - 1; }
  uint64_t infinity() const {
    return ((uint64_t{1} << exponentBits) - 1) << fractionBits;
  }
};

/// Well past the range of a double, as a power of two or of ten.
constexpr int64_t HugeExponent = 5000;

int32_t clampExponent(int64_t exponent) {
  return static_cast<int32_t>(exponent < -HugeExponent
                                  ? -HugeExponent
                                  : lesser(exponent, HugeExponent));
}

/// Drops from 1 to 63 bits. A tie goes to the even number.
uint64_t roundOff(uint64_t value, int32_t bits) {
  uint64_t half = uint64_t{1} << (bits - 1);
  return (value + half - 1 + (value >> bits & 1)) >> bits;
}

/// The nearest to `mantissa` times 2 to the power `exponent`. The mantissa is
/// from 1 to below 2 to the power 62.
uint64_t encode(FloatFormat format, uint64_t mantissa, int32_t exponent) {
  constexpr int32_t TopBit = 61;
  for (; mantissa >> TopBit == 0; mantissa <<= 1)
    --exponent;
  int32_t biased = exponent + TopBit + format.bias();
  int32_t dropped = TopBit - format.fractionBits;
  if (biased < 1) {
    // A number that rounds up to a normal one is not an underflow.
    bool isTiny =
        biased < 0 || roundOff(mantissa, dropped) >> format.fractionBits == 1;
    dropped = lesser(dropped + 1 - biased, 63);
    biased = 1;
    if (isTiny && mantissa << (64 - dropped) != 0)
      failWith(abi::OutOfRange);
  }
  // The leading bit, and a carry out of it, add to the exponent.
  uint64_t field = lesser(biased - 1, 2 * format.bias());
  uint64_t bits = (field << format.fractionBits) + roundOff(mantissa, dropped);
  if (bits < format.infinity())
    return bits;
  failWith(abi::OutOfRange);
  return format.infinity();
}

/// Adds the exponent, if there is one, to `sum`.
bool scanExponent(Input &in, char letter, int64_t &sum) {
  if (!in.accept(letter))
    return true;
  bool negative = in.takeSign();
  if (RejectsPartialReals && !isDigit(in.peekInField()))
    return false;
  int64_t exponent = 0;
  for (int c; isDigit(c = in.peekInField()); in.skip())
    exponent = lesser(exponent * 10 + (c - '0'), INT64_MAX / 16);
  sum += negative ? -exponent : exponent;
  return true;
}

/// Starts after "0x".
bool scanHexadecimal(Input &in, FloatFormat format, uint64_t &bits) {
  uint64_t mantissa = 0;
  int64_t exponent = 0;
  bool hasDigits = false;
  bool hasPoint = false;
  for (;; in.skip()) {
    int c = in.peekInField();
    if (c == '.' && !hasPoint) {
      hasPoint = true;
      continue;
    }
    uint32_t digit = digitValue(c);
    if (digit >= 16)
      break;
    hasDigits = true;
    bool fits = mantissa >> 58 == 0;
    mantissa = fits ? mantissa << 4 | digit : mantissa | (digit != 0);
    exponent += 4 * (!fits - hasPoint);
  }
  if (hasDigits && !scanExponent(in, 'p', exponent))
    return false;
  bits = mantissa ? encode(format, mantissa, clampExponent(exponent)) : 0;
  return hasDigits || (hasPoint && !RejectsPartialReals);
}

bool scanDecimal(Input &in, FloatFormat format, bool hasDigits,
                 uint64_t &bits) {
  Decimal &number = *in.decimal;
  number.clear();
  int64_t point = 0;
  bool hasPoint = false;
  for (;; in.skip()) {
    int c = in.peekInField();
    if (c == '.' && !hasPoint) {
      hasPoint = true;
      continue;
    }
    if (!isDigit(c))
      break;
    hasDigits = true;
    if (c == '0' && number.isZero()) {
      point -= hasPoint;
    } else {
      number.append(c - '0');
      point += !hasPoint;
    }
  }
  if (!hasDigits || !scanExponent(in, 'e', point))
    return false;

  bits = 0;
  if (number.isZero())
    return true;
  // No double comes near ten to the power of 400, or its inverse.
  int32_t exponent = point < 0 ? -HugeExponent : HugeExponent;
  uint64_t mantissa = 1;
  if (point > -400 && point < 400) {
    number.point = static_cast<int32_t>(point);
    mantissa = number.toBinary(exponent);
  }
  bits = encode(format, mantissa, exponent);
  return true;
}

/// Takes what may follow "nan", up to and with a character that is wrong.
bool skipPayload(Input &in) {
  if (!ScansPayloads || !in.accept('('))
    return true;
  for (int c; (c = in.peekInField()) != EndOfFile;) {
    in.skip();
    if (digitValue(c) == MaxBase && c != '_')
      return c == ')';
  }
  return false;
}

bool scanMagnitude(Input &in, FloatFormat format, uint64_t &bits) {
  bits = format.infinity();
  if (in.accept('n')) {
    bits |= uint64_t{1} << (format.fractionBits - 1);
    return in.expect("an") && skipPayload(in);
  }
  if (in.accept('i'))
    return in.expect("nf") && (!in.accept('i') || in.expect("nity"));
  bool hasZero = in.accept('0');
  // Older releases want room for a digit after the prefix.
  if (hasZero && (RejectsPartialFields || in.fieldLeft > 1) && in.accept('x'))
    return scanHexadecimal(in, format, bits);
  return scanDecimal(in, format, hasZero, bits);
}

} // namespace

[[gnu::noinline]] bool scanFloat(Input &in, bool isDouble, uint64_t &bits) {
  FloatFormat format = isDouble ? FloatFormat{52, 11} : FloatFormat{23, 8};
  uint64_t negative = in.takeSign();
  if (!scanMagnitude(in, format, bits))
    return false;
  bits |= negative << (format.fractionBits + format.exponentBits);
  return true;
}

} // namespace warpstack::device
