// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reading a scanf format, and every conversion but those of floats.
#include "runtime-stubs/device/files/Scan.h"

#include "runtime-stubs/device/files/HostGlibc.h"

namespace warpstack::device {

[[gnu::noinline]] int Input::peek() {
  if (!file)
    return string[taken] ? static_cast<uint8_t>(string[taken]) : EndOfFile;
  // A read that failed is not tried again.
  int c = ended ? EndOfFile : peekCharacter(*file);
  ended = c == EndOfFile;
  return c;
}

[[gnu::noinline]] void Input::skip() {
  if (file)
    ++file->next;
  ++taken;
  --fieldLeft;
}

[[gnu::noinline]] bool Input::accept(char lowerCase) {
  if (toLower(peekInField()) != lowerCase)
    return false;
  skip();
  return true;
}

[[gnu::noinline]] bool Input::expect(const char *lowerCase) {
  for (; *lowerCase; ++lowerCase) {
    int c = peekInField();
    if (c != EndOfFile)
      skip();
    if (toLower(c) != *lowerCase)
      return false;
  }
  return true;
}

[[gnu::noinline]] bool Input::takeSign() { return !accept('+') && accept('-'); }

[[gnu::noinline]] uint64_t scanDigits(Input &in, uint32_t base, bool negative,
                                      bool isSigned) {
  uint64_t value = 0;
  bool overflows = false;
  // glibc looks one character past a full field, which can find the end.
  for (uint32_t digit; (digit = digitValue(in.peek())) < base && in.fieldLeft;
       in.skip()) {
    overflows |= __builtin_mul_overflow(value, uint64_t{base}, &value);
    overflows |= __builtin_add_overflow(value, uint64_t{digit}, &value);
  }
  uint64_t limit = isSigned ? uint64_t{INT64_MAX} + negative : UINT64_MAX;
  if (!overflows && value <= limit)
    return negative ? -value : value;
  failWith(abi::OutOfRange);
  return limit;
}

namespace {

enum class Outcome { Matched, Mismatch, NoInput };

struct ScanSpec {
  /// Null for a conversion that is not stored.
  void *target;
  /// The characters between the brackets of %[.
  const char *set, *setEnd;
  Length length;
  char conversion;
};

void skipSpace(Input &in) {
  while (isSpace(in.peek()))
    in.skip();
}

Outcome match(Input &in, char expected) {
  int c = in.peek();
  if (c != static_cast<uint8_t>(expected))
    return c == EndOfFile ? Outcome::NoInput : Outcome::Mismatch;
  in.skip();
  return Outcome::Matched;
}

bool isInSet(const ScanSpec &spec, int c) {
  bool inverted = *spec.set == '^';
  auto *first = reinterpret_cast<const uint8_t *>(spec.set) + inverted;
  auto *end = reinterpret_cast<const uint8_t *>(spec.setEnd);
  for (const uint8_t *item = first; item != end; ++item) {
    bool isRange =
        *item == '-' && item != first && item + 1 != end && item[-1] <= item[1];
    if (isRange ? item[-1] <= c && c <= item[1] : *item == c)
      return !inverted;
  }
  return inverted;
}

/// The conversions c, s and [.
Outcome scanText(Input &in, const ScanSpec &spec) {
  int kind = toLower(spec.conversion);
  bool wide = kind != spec.conversion || spec.length >= Length::Long;
  uint64_t count = 0;
  auto store = [&](int c) {
    if (spec.target && wide)
      static_cast<uint32_t *>(spec.target)[count] = c;
    else if (spec.target)
      static_cast<char *>(spec.target)[count] = static_cast<char>(c);
  };
  for (int c; (c = in.peekInField()) != EndOfFile; ++count) {
    if (kind == 's' ? isSpace(c) : kind == '[' && !isInSet(spec, c))
      break;
    in.skip();
    if (wide && c > 127) {
      failWith(abi::IllegalSequence);
      return Outcome::Mismatch;
    }
    store(c);
  }
  if (count == 0)
    return Outcome::Mismatch;
  if (kind != 'c')
    store(0);
  else if (RejectsPartialFields && in.fieldLeft)
    return Outcome::NoInput;
  return Outcome::Matched;
}

/// Base zero takes the base from the prefix.
Outcome scanInteger(Input &in, const ScanSpec &spec, uint32_t base) {
  bool isPointer = spec.conversion == 'p';
  if (isPointer && in.fieldLeft >= 5 && in.peek() == '(') {
    for (const char *rest = "(nil)"; *rest; ++rest)
      if (!in.accept(*rest))
        return Outcome::Mismatch;
    if (spec.target)
      storeInteger(spec.target, Length::Long, 0);
    return Outcome::Matched;
  }

  bool negative = in.takeSign();
  bool hasDigits = in.accept('0');
  if (hasDigits && (base == 0 || base == 16) && in.accept('x')) {
    base = 16;
    hasDigits = !RejectsPartialFields;
  }
  if (base == 0)
    base = hasDigits ? 8 : 10;
  uint64_t start = in.taken;
  // As strtol and strtoul, whatever the size of the target.
  uint64_t value = scanDigits(in, base, negative,
                              spec.conversion == 'd' || spec.conversion == 'i');
  if (!hasDigits && in.taken == start)
    return Outcome::Mismatch;
  if (spec.target)
    storeInteger(spec.target, isPointer ? Length::Long : spec.length, value);
  return Outcome::Matched;
}

Outcome scanReal(Input &in, const ScanSpec &spec) {
  bool isDouble = spec.length >= Length::Long;
  uint64_t bits = 0;
  if (!scanFloat(in, isDouble, bits))
    return Outcome::Mismatch;
  if (spec.target && spec.length == Length::LongLong)
    *static_cast<LongDouble *>(spec.target) = __builtin_bit_cast(double, bits);
  else if (spec.target)
    storeInteger(spec.target, isDouble ? Length::Long : Length::Int, bits);
  return Outcome::Matched;
}

Outcome convert(Input &in, const ScanSpec &spec) {
  char c = spec.conversion;
  bool isText = toLower(c) == 'c' || toLower(c) == 's' || c == '[';
  uint32_t base = c == 'd' || c == 'u'            ? 10
                  : toLower(c) == 'x' || c == 'p' ? 16
                  : c == 'o'                      ? 8
                                                  : 0;
  if (!isText && !base && c != 'i' && !isFloatConversion(c))
    return Outcome::Mismatch;
  if (in.peek() == EndOfFile)
    return Outcome::NoInput;
  if (isText)
    return scanText(in, spec);
  return isFloatConversion(c) ? scanReal(in, spec)
                              : scanInteger(in, spec, base);
}

/// Starts after the percent sign.
Outcome scanDirective(Input &in, const char *&format, Arguments &arguments,
                      int &stored) {
  int32_t position = parsePosition(format);
  bool stores = true;
  for (; *format == '*' || *format == '\'' || *format == 'I'; ++format)
    stores &= *format != '*';
  int32_t width = parseNumber(format);
  ScanSpec spec = {};
  spec.length = parseLength(format);
  char c = spec.conversion = *format;
  if (!c)
    return Outcome::Mismatch;
  ++format;
  if (c == 'm') {
    // It would have to allocate.
    failWith(abi::NotSupported);
    return Outcome::Mismatch;
  }

  if (c == '[') {
    spec.set = format;
    format += *format == '^';
    format += *format == ']';
    while (*format && *format != ']')
      ++format;
    if (!*format)
      return Outcome::Mismatch;
    spec.setEnd = format++;
  } else if (toLower(c) != 'c' && c != 'n') {
    skipSpace(in);
  }
  if (c == '%')
    return match(in, '%');

  if (stores && position)
    for (arguments.restart(); position > 1; --position)
      arguments.next<void *>();
  if (stores && !(spec.target = arguments.next<void *>()))
    return Outcome::Mismatch;
  if (c == 'n') {
    if (stores)
      storeInteger(spec.target, spec.length, in.taken);
    return Outcome::Matched;
  }
  in.fieldLeft = width > 0 ? width : toLower(c) == 'c' ? 1 : UINT64_MAX;
  Outcome outcome = convert(in, spec);
  stored += stores && outcome == Outcome::Matched;
  return outcome;
}

} // namespace

[[gnu::noinline]] int scan(Input &in, const char *format,
                           Arguments &arguments) {
  if (!format)
    return failWith(abi::Invalid);
  int stored = 0;
  Outcome outcome = Outcome::Matched;
  while (*format && outcome == Outcome::Matched) {
    char c = *format++;
    if (isSpace(c))
      skipSpace(in);
    else if (c == '%')
      outcome = scanDirective(in, format, arguments, stored);
    else
      outcome = match(in, c);
  }
  return outcome == Outcome::NoInput && stored == 0 ? EndOfFile : stored;
}

} // namespace warpstack::device
