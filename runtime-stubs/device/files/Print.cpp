// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reading a printf format, and every conversion but those of doubles.
#include "runtime-stubs/device/files/Print.h"

namespace warpstack::device {
namespace {

/// A specification as written. Arguments are numbered from one.
struct Directive {
  static constexpr int32_t InOrder = 0;
  static constexpr int32_t None = -1;

  PrintSpec spec;
  int32_t widthArgument = None;
  int32_t precisionArgument = None;
  int32_t argument = InOrder;
};

uint8_t flagFor(char character) {
  for (uint32_t i = 0; character <= 'I' && PrintSpec::FlagCharacters[i]; ++i)
    if (PrintSpec::FlagCharacters[i] == character)
      return 1U << i;
  return 0;
}

/// False if the number is too large.
bool parseAmount(const char *&format, int32_t &amount, int32_t &argument) {
  if (*format == '*')
    argument = parsePosition(++format);
  else if (isDigit(*format))
    amount = parseNumber(format);
  return amount >= 0;
}

/// Starts after the percent sign. Gives an error, or zero.
[[gnu::noinline]] int parse(const char *&format, Directive &directive) {
  PrintSpec &spec = directive.spec;
  directive.argument = parsePosition(format);
  for (; flagFor(*format); ++format)
    spec.flags |= flagFor(*format);
  if (!parseAmount(format, spec.width, directive.widthArgument))
    return abi::ValueOverflow;
  if (*format == '.') {
    spec.precision = 0;
    if (!parseAmount(++format, spec.precision, directive.precisionArgument))
      return abi::ValueOverflow;
  }
  spec.length = parseLength(format);
  if (!*format)
    return abi::Invalid;
  spec.conversion = *format++;
  return 0;
}

/// Zero for what is not a conversion of an integer.
uint32_t baseOf(char conversion) {
  if (conversion == 'd' || conversion == 'i' || conversion == 'u')
    return 10;
  if (toLower(conversion) == 'x' || conversion == 'p')
    return 16;
  return conversion == 'o' ? 8 : toLower(conversion) == 'b' ? 2 : 0;
}

/// Gives the argument's bits, or zero if the conversion has none.
[[gnu::noinline]] uint64_t take(Arguments &arguments, const PrintSpec &spec) {
  char c = spec.conversion;
  if (toLower(c) == 's' || c == 'p' || c == 'n')
    return reinterpret_cast<uint64_t>(arguments.next<void *>());
  if (baseOf(c) && spec.length >= Length::Long)
    return arguments.next<uint64_t>();
  if (baseOf(c) || toLower(c) == 'c')
    return arguments.next<uint32_t>();
  if (!isFloatConversion(c))
    return 0;
  return __builtin_bit_cast(
      uint64_t, spec.length == Length::LongLong
                    ? static_cast<double>(arguments.next<LongDouble>())
                    : arguments.next<double>());
}

/// Makes `wanted` the next argument. Only the format tells the types of those
/// before it, and reading it again for each saves keeping a table.
[[gnu::noinline]] void seek(Arguments &arguments, const char *format,
                            int32_t wanted) {
  arguments.restart();
  for (int32_t skipped = 1; skipped < wanted; ++skipped) {
    PrintSpec type;
    type.conversion = 'd';
    for (const char *next = format; *next;) {
      Directive directive;
      bool isDirective = *next++ == '%';
      if (isDirective && parse(next, directive) == 0 &&
          directive.argument == skipped)
        type = directive.spec;
    }
    take(arguments, type);
  }
}

[[gnu::noinline]] void printText(Output &out, PrintSpec &spec, const char *text,
                                 uint64_t length) {
  spec.flags &= ~PrintSpec::Zeros;
  int64_t padding = openField(out, spec, 0, 0, static_cast<int64_t>(length));
  out.put(text, length);
  out.repeat(' ', padding);
}

uint64_t limitOf(const PrintSpec &spec) {
  return spec.precision < 0 ? UINT64_MAX : spec.precision;
}

void printString(Output &out, PrintSpec &spec, const char *text) {
  if (!text)
    text = limitOf(spec) >= 6 ? "(null)" : "";
  printText(out, spec, text, textLength(text, limitOf(spec)));
}

/// The C locale has only ASCII.
int printWideString(Output &out, PrintSpec &spec, const uint32_t *text) {
  uint64_t length = 0;
  for (; length < limitOf(spec) && text[length]; ++length)
    if (text[length] > 127)
      return abi::IllegalSequence;
  spec.flags &= ~PrintSpec::Zeros;
  int64_t padding = openField(out, spec, 0, 0, static_cast<int64_t>(length));
  for (uint64_t i = 0; i < length; ++i)
    out.put(static_cast<char>(text[i]));
  out.repeat(' ', padding);
  return 0;
}

void printInteger(Output &out, PrintSpec &spec, uint64_t value) {
  char c = spec.conversion;
  bool isSigned = c == 'd' || c == 'i';
  if (c != 'p' && spec.length < Length::Long) {
    uint32_t unused = 64 - (8U << static_cast<uint32_t>(spec.length));
    value = isSigned ? static_cast<int64_t>(value << unused) >> unused
                     : value << unused >> unused;
  }
  bool negative = isSigned && static_cast<int64_t>(value) < 0;
  if (negative)
    value = -value;

  uint32_t base = baseOf(c);
  int32_t digits = value || spec.precision ? countDigits(value, base) : 0;
  int32_t zeros = spec.precision > digits ? spec.precision - digits : 0;
  char radix = c == 'p' ? 'x' : '\0';
  if (spec.has(PrintSpec::Alternate) && c != 'p') {
    if (base == 8 && zeros == 0 && (value || digits == 0))
      zeros = 1;
    if ((base == 16 || base == 2) && value)
      radix = c;
  }
  if (spec.precision >= 0)
    spec.flags &= ~PrintSpec::Zeros;

  char sign = isSigned || c == 'p' ? spec.sign(negative) : '\0';
  int64_t padding = openField(out, spec, sign, radix, int64_t{zeros} + digits);
  out.repeat('0', zeros);
  putDigits(out, value, base, digits, c == 'X');
  out.repeat(' ', padding);
}

/// glibc writes an unknown specification back, in its own order.
[[gnu::cold]] void printUnknown(Output &out, PrintSpec &spec) {
  if (spec.has(PrintSpec::Plus))
    spec.flags &= ~PrintSpec::Space;
  if (spec.has(PrintSpec::Left))
    spec.flags &= ~PrintSpec::Zeros;
  out.put('%');
  for (uint32_t i = 0; PrintSpec::FlagCharacters[i]; ++i)
    if (spec.flags >> i & 1)
      out.put(PrintSpec::FlagCharacters[i]);
  if (spec.width)
    putDigits(out, spec.width, 10, countDigits(spec.width, 10));
  if (spec.precision >= 0) {
    out.put('.');
    putDigits(out, spec.precision, 10, countDigits(spec.precision, 10));
  }
  out.put(spec.conversion);
}

/// Gives an error, or zero.
int convert(Output &out, PrintSpec &spec, uint64_t value, int error) {
  char c = spec.conversion;
  bool wide = spec.isUpperCase() || spec.length >= Length::Long;
  if (c == 'p' && !value) {
    printText(out, spec, "(nil)", 5);
  } else if (baseOf(c)) {
    printInteger(out, spec, value);
  } else if (isFloatConversion(c)) {
    printFloat(out, spec, __builtin_bit_cast(double, value));
  } else if (toLower(c) == 's') {
    if (wide && value)
      return printWideString(out, spec, at<uint32_t>(value));
    printString(out, spec, at<char>(value));
  } else if (toLower(c) == 'c') {
    if (wide && value > 127)
      return abi::IllegalSequence;
    char character = static_cast<char>(value);
    printText(out, spec, &character, 1);
  } else if (c == 'n') {
    storeInteger(at<void>(value), spec.length, out.total());
  } else if (c == 'm' && errorText(error)) {
    printString(out, spec, errorText(error));
  } else if (c == 'm') {
    putErrorText(out, error);
  } else if (c == '%') {
    out.put('%');
  } else {
    printUnknown(out, spec);
  }
  return 0;
}

/// Takes the width and the precision if they are arguments, and the value.
uint64_t takeArguments(Arguments &arguments, const char *format,
                       Directive &directive) {
  PrintSpec &spec = directive.spec;
  auto moveTo = [&](int32_t argument) {
    if (argument > 0)
      seek(arguments, format, argument);
    return argument != Directive::None;
  };
  if (moveTo(directive.widthArgument)) {
    spec.width = arguments.next<int32_t>();
    if (spec.width < 0) {
      spec.flags |= PrintSpec::Left;
      spec.width = lesser<int64_t>(-int64_t{spec.width}, INT32_MAX);
    }
  }
  if (moveTo(directive.precisionArgument))
    spec.precision = arguments.next<int32_t>();
  moveTo(directive.argument);
  return take(arguments, spec);
}

} // namespace

[[gnu::noinline]] int print(Output &out, const char *format,
                            Arguments &arguments, int error) {
  int problem = format ? 0 : abi::Invalid;
  for (const char *next = format; !problem && *next;) {
    if (*next != '%') {
      out.put(*next++);
      continue;
    }
    Directive directive;
    problem = parse(++next, directive);
    if (!problem)
      problem = convert(out, directive.spec,
                        takeArguments(arguments, format, directive), error);
  }
  int total = out.finish();
  return problem ? failWith(problem) : total;
}

} // namespace warpstack::device
