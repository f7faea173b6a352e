// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Numbers from strings, which is how programs take apart the lines they read.
#include "runtime-stubs/device/files/Api.h"
#include "runtime-stubs/device/files/Scan.h"

namespace warpstack::device {
namespace {

const char *afterSpace(const char *text) {
  while (isSpace(*text))
    ++text;
  return text;
}

const char *afterSign(const char *text) {
  return text + (*text == '+' || *text == '-');
}

const char *afterDigits(const char *text, uint32_t base) {
  while (digitValue(*text) < base)
    ++text;
  return text;
}

/// These next give `text` itself unless it starts with the whole thing.
[[gnu::noinline]] const char *afterWord(const char *text,
                                        const char *lowerCase) {
  const char *next = text;
  while (*lowerCase)
    if (toLower(*next++) != *lowerCase++)
      return text;
  return next;
}

[[gnu::noinline]] const char *afterNumeral(const char *text, uint32_t base,
                                           char exponentLetter) {
  const char *end = afterDigits(text, base);
  if (*end == '.' && (end != text || digitValue(end[1]) < base))
    end = afterDigits(end + 1, base);
  if (end == text || toLower(*end) != exponentLetter)
    return end;
  const char *exponent = afterSign(end + 1);
  return isDigit(*exponent) ? afterDigits(exponent, 10) : end;
}

const char *afterPayload(const char *text) {
  if (*text != '(')
    return text;
  const char *end = text + 1;
  while (digitValue(*end) < MaxBase || *end == '_')
    ++end;
  return *end == ')' ? end + 1 : text;
}

const char *afterMagnitude(const char *text) {
  if (const char *end = afterWord(text, "inf"); end != text)
    return afterWord(end, "inity");
  if (const char *end = afterWord(text, "nan"); end != text)
    return afterPayload(end);
  if (const char *digits = afterWord(text, "0x"); digits != text)
    if (const char *end = afterNumeral(digits, 16, 'p'); end != digits)
      return end;
  return afterNumeral(text, 10, 'e');
}

void setEnd(char **end, const char *place) {
  if (end)
    *end = const_cast<char *>(place);
}

/// scanFloat cannot give back the start of a suffix that proves incomplete, so
/// it gets a field that ends with the number.
[[gnu::noinline]] uint64_t convertFloat(const char *text, char **end,
                                        bool isDouble) {
  const char *start = afterSpace(text);
  const char *stop = afterMagnitude(afterSign(start));
  bool isNumber = stop != afterSign(start);
  setEnd(end, isNumber ? stop : text);
  Decimal decimal;
  Input in(start, &decimal);
  in.fieldLeft = stop - start;
  uint64_t bits = 0;
  return isNumber && scanFloat(in, isDouble, bits) ? bits : 0;
}

[[gnu::noinline]] uint64_t convertInteger(const char *text, char **end,
                                          int base, bool isSigned) {
  if (base < 0 || base == 1 || base > static_cast<int>(MaxBase)) {
    failWith(abi::Invalid);
    return 0;
  }
  const char *sign = afterSpace(text);
  const char *digits = afterSign(sign);
  if (const char *rest = afterWord(digits, "0x");
      (base == 0 || base == 16) && rest != digits && digitValue(*rest) < 16) {
    digits = rest;
    base = 16;
  }
  if (base == 0)
    base = *digits == '0' ? 8 : 10;
  Input in(digits, nullptr);
  in.fieldLeft = UINT64_MAX;
  uint64_t value = scanDigits(in, base, *sign == '-', isSigned);
  setEnd(end, in.taken ? digits + in.taken : text);
  return value;
}

} // namespace

int64_t gpu_strtol(const char *text, char **end, int base) {
  return convertInteger(text, end, base, /*isSigned=*/true);
}

uint64_t gpu_strtoul(const char *text, char **end, int base) {
  return convertInteger(text, end, base, /*isSigned=*/false);
}

double gpu_strtod(const char *text, char **end) {
  return __builtin_bit_cast(double, convertFloat(text, end, /*isDouble=*/true));
}

float gpu_strtof(const char *text, char **end) {
  return __builtin_bit_cast(float, static_cast<uint32_t>(convertFloat(
                                       text, end, /*isDouble=*/false)));
}

int gpu_atoi(const char *text) { return static_cast<int>(gpu_atol(text)); }
int64_t gpu_atol(const char *text) { return gpu_strtol(text, nullptr, 10); }
double gpu_atof(const char *text) { return gpu_strtod(text, nullptr); }

} // namespace warpstack::device
