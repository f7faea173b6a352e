// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Integer arithmetic, with and without carries.
#include "ptx/Lanewise.h"
#include "ptx/Operations.h"

#include <cstdlib>
#include <limits>

namespace gpusim::ptx {

constinit const Handler addHandler =
    lanewise([](uint64_t a, uint64_t b) { return a + b; });

namespace {

constexpr Type s32{Type::Signed, 32};

constexpr Handler subtractHandler =
    lanewise([](uint64_t a, uint64_t b) { return a - b; });

/// A type that holds the product of two T.
template <typename T>
using Product = std::conditional_t<
    sizeof(T) == 8,
    std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>,
    std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>;

void requireArithmetic(Type type) {
  requireForm((type.kind == Type::Unsigned || type.isSigned()) &&
              type.bits >= 16);
}

Handler extremumHandler(Type type, bool smaller) {
  return forInteger(type, [&]<typename T>(Tag<T>) {
    return smaller ? lanewise([](T a, T b) { return a < b ? a : b; })
                   : lanewise([](T a, T b) { return a < b ? b : a; });
  });
}

/// add, min and max of two pairs of 16-bit integers.
void decodePacked(Builder &builder, Type type) {
  std::string_view opcode = builder.opcode;
  requireForm(opcode == "add" || opcode == "min" || opcode == "max");
  Handler handler = opcode == "add"
                        ? addHandler
                        : extremumHandler(type.element(), opcode == "min");
  auto half = [&](unsigned position) {
    return builder.compute(
        handler, {extractBits(builder, builder.source(1, type), position),
                  extractBits(builder, builder.source(2, type), position)});
  };
  Operand low = half(0);
  builder.finish(type, insertBits(builder, low, half(16), 16, 16));
}

/// Sends the floating-point and packed forms of an opcode elsewhere.
template <void (*DecodeInteger)(Builder &, Type)>
void decodeByType(Builder &builder) {
  Type type = builder.takeType();
  if (type.isFloat())
    return decodeFloatArithmetic(builder, type);
  if (type.packed)
    return decodePacked(builder, type);
  requireArithmetic(type);
  DecodeInteger(builder, type);
}

Handler carryHandler(Type type, bool subtracts) {
  return forWord(u64.withBits(type.bits), [&]<typename T>(Tag<T>) {
    using Wide = Product<std::make_unsigned_t<T>>;
    return subtracts ? lanewise([](T a, T b, bool borrow) {
      return Wide(a) < Wide(b) + borrow;
    })
                     : lanewise([](T a, T b, bool carry) {
                         return (Wide(a) + Wide(b) + carry) >> bitsOf<T> != 0;
                       });
  });
}

/// The addition or subtraction that ends add, sub and mad, and their forms that
/// saturate or carry.
void finishSum(Builder &builder, Type type, Operand a, Operand b,
               bool subtracts) {
  Handler combine = subtracts ? subtractHandler : addHandler;
  if (builder.take("sat")) {
    requireForm(type == s32);
    Operand exact = builder.compute(
        combine, {extend(builder, a, type), extend(builder, b, type)});
    return builder.finish(type, clampTo(builder, exact, type));
  }
  bool carriesIn = builder.opcode.ends_with('c');
  Operand sum = builder.compute(combine, {a, b});
  Operand carry{CarryRow};
  if (carriesIn)
    sum = builder.compute(combine, {sum, carry});
  if (builder.take("cc"))
    builder.emit(carryHandler(type, subtracts), {carry},
                 {a, b, carriesIn ? carry : builder.constant(0)});
  builder.finish(type, sum);
}

void decodeSum(Builder &builder, Type type) {
  Operand a = builder.source(1, type);
  finishSum(builder, type, a, builder.source(2, type),
            builder.opcode.starts_with("sub"));
}

enum Part { Low, High, Whole };

Handler productHandler(Type type, Part part) {
  if (part == Low)
    return lanewise([](uint64_t a, uint64_t b) { return a * b; });
  return forInteger(type, [&]<typename T>(Tag<T>) {
    if (part == High)
      return lanewise(
          [](T a, T b) { return T(Product<T>(a) * b >> bitsOf<T>); });
    return lanewise([](T a, T b) { return uint64_t(Product<T>(a) * b); });
  });
}

Handler product24Handler(Type type, Part part) {
  requireForm(type.bits == 32 && part != Whole);
  return forWord(type, [&]<typename T>(Tag<T>) {
    static constexpr auto low24 = [](T value) -> int64_t {
      return T(uint64_t(value) << 8) >> 8;
    };
    if (part == High)
      return lanewise([](T a, T b) { return low24(a) * low24(b) >> 16; });
    return lanewise([](T a, T b) { return low24(a) * low24(b); });
  });
}

/// mul, mul24, mad, mad24 and madc.
void decodeProduct(Builder &builder, Type type) {
  auto part = static_cast<Part>(builder.requireOneOf({"lo", "hi", "wide"}));
  requireForm(part != Whole || type.bits < 64);
  Handler multiply = builder.opcode.ends_with("24")
                         ? product24Handler(type, part)
                         : productHandler(type, part);
  Operand product = builder.compute(
      multiply, {builder.source(1, type), builder.source(2, type)});
  Type result = part == Whole ? type.withBits(2 * type.bits) : type;
  if (builder.opcode.starts_with("mul"))
    builder.finish(result, product);
  else
    finishSum(builder, result, product, builder.source(3, result), false);
}

template <typename T>
bool isMinusOne(T value) {
  return std::is_signed_v<T> && value == static_cast<T>(-1);
}

// Division by zero does not trap on a GPU; its result is unspecified.
void decodeDivide(Builder &builder, Type type) {
  Handler handler = forInteger(type, []<typename T>(Tag<T>) {
    return lanewise([](T a, T b) -> T {
      return b == 0 ? T(-1) : isMinusOne(b) ? T(-uint64_t(a)) : T(a / b);
    });
  });
  builder.emitPlain(handler, type, {type, type});
}

void decodeRemainder(Builder &builder, Type type) {
  Handler handler = forInteger(type, []<typename T>(Tag<T>) {
    return lanewise([](T a, T b) -> T {
      return b == 0 ? T(-1) : isMinusOne(b) ? T(0) : T(a % b);
    });
  });
  builder.emitPlain(handler, type, {type, type});
}

void decodeExtremum(Builder &builder, Type type) {
  builder.emitPlain(extremumHandler(type, builder.opcode == "min"), type,
                    {type, type});
}

constexpr Handler magnitudeHandler =
    lanewise([](int64_t a) { return a < 0 ? -uint64_t(a) : uint64_t(a); });

void decodeMagnitude(Builder &builder, Type type) {
  requireForm(type.isSigned());
  Operand value = extend(builder, builder.source(1, type), type);
  builder.finish(type, builder.compute(magnitudeHandler, {value}));
}

void decodeNegation(Builder &builder, Type type) {
  requireForm(type.isSigned());
  builder.emitPlain(lanewise([](uint64_t a) { return -a; }), type, {type});
}

void decodeSumOfDifference(Builder &builder, Type type) {
  Handler handler = forInteger(type, []<typename T>(Tag<T>) {
    return lanewise([](T a, T b, uint64_t c) {
      return c + (a < b ? toBits(b) - toBits(a) : toBits(a) - toBits(b));
    });
  });
  builder.emitPlain(handler, type, {type, type, type});
}

/// dp4a and dp2a.
void decodeDotProduct(Builder &builder) {
  Type left = builder.takeType();
  Type right = builder.takeType();
  unsigned terms = builder.opcode == "dp4a" ? 4 : 2;
  unsigned firstByte = terms == 2 ? 2 * builder.requireOneOf({"lo", "hi"}) : 0;
  auto field = [&](size_t index, Type type, unsigned width, unsigned number) {
    Operand bits =
        extractBits(builder, builder.source(index, type), number * width);
    return extend(builder, bits, type.withBits(width));
  };
  Operand sum = builder.source(3, u32);
  for (unsigned term = 0; term < terms; ++term) {
    Operand product = builder.compute(productHandler(u64, Low),
                                      {field(1, left, 32 / terms, term),
                                       field(2, right, 8, firstByte + term)});
    sum = builder.compute(addHandler, {sum, product});
  }
  builder.finish(u32, sum);
}

/// The scalar video instructions on whole words. GCC adds three values so.
void decodeVideo(Builder &builder) {
  Type result = builder.takeType();
  auto operand = [&](size_t index, Type type) {
    requireForm(type.isInteger() && type.bits == 32);
    return extend(builder, builder.source(index, type), type);
  };
  Operand a = operand(1, builder.takeType());
  Operand b = operand(2, builder.takeType());
  Operand value = builder.compute(
      builder.opcode == "vadd" ? addHandler : subtractHandler, {a, b});
  if (builder.opcode == "vabsdiff")
    value = builder.compute(magnitudeHandler, {value});
  if (builder.take("sat"))
    value = clampTo(builder, value, result);
  if (builder.take("add"))
    value = builder.compute(addHandler, {value, builder.source(3, result)});
  builder.finish(result, value);
}

} // namespace

void addArithmeticOperations(OperationTable &table) {
  for (const char *opcode : {"add", "addc", "sub", "subc"})
    table[opcode] = decodeByType<decodeSum>;
  for (const char *opcode : {"mul", "mul24", "mad", "mad24", "madc"})
    table[opcode] = decodeByType<decodeProduct>;
  table["div"] = decodeByType<decodeDivide>;
  table["rem"] = decodeByType<decodeRemainder>;
  table["min"] = table["max"] = decodeByType<decodeExtremum>;
  table["abs"] = decodeByType<decodeMagnitude>;
  table["neg"] = decodeByType<decodeNegation>;
  table["sad"] = decodeByType<decodeSumOfDifference>;
  table["dp2a"] = table["dp4a"] = decodeDotProduct;
  table["vadd"] = table["vsub"] = table["vabsdiff"] = decodeVideo;
}

} // namespace gpusim::ptx
