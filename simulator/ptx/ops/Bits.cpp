// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Logic, shifts and bit fields.
#include "ptx/Lanewise.h"
#include "ptx/Operations.h"

namespace gpusim::ptx {

constinit const Handler andHandler =
    lanewise([](uint64_t a, uint64_t b) { return a & b; });
constinit const Handler orHandler =
    lanewise([](uint64_t a, uint64_t b) { return a | b; });
constinit const Handler xorHandler =
    lanewise([](uint64_t a, uint64_t b) { return a ^ b; });
constinit const Handler notHandler = lanewise([](uint64_t a) { return ~a; });

namespace {

uint64_t shiftLeft(uint64_t value, uint32_t count) {
  return count < 64 ? value << count : 0;
}

uint64_t lowBits(uint32_t count) { return shiftLeft(1, count) - 1; }

Handler shiftRightHandler(Type type) {
  return forInteger(type, []<typename T>(Tag<T>) {
    return lanewise([](T value, uint32_t count) -> T {
      T shifted = value >> std::min(count, bitsOf<T> - 1);
      return std::is_signed_v<T> || count < bitsOf<T> ? shifted : 0;
    });
  });
}

constexpr Handler insertHandler = lanewise(
    [](uint64_t part, uint64_t whole, uint8_t position, uint8_t width) {
      uint64_t field = shiftLeft(lowBits(width), position);
      return (whole & ~field) | (shiftLeft(part, position) & field);
    });

Type takeBitType(Builder &builder) {
  Type type = builder.takeType();
  requireForm(type == pred || (type.kind == Type::Bits && type.bits >= 16));
  return type;
}

template <const Handler &Operation>
void decodeLogic(Builder &builder) {
  Type type = takeBitType(builder);
  builder.emitPlain(Operation, type, {type, type});
}

void decodeNot(Builder &builder) {
  Type type = takeBitType(builder);
  Handler isZero = forInteger(type, []<typename T>(Tag<T>) {
    return lanewise([](T a) { return a == 0; });
  });
  builder.emitPlain(builder.opcode == "not" ? notHandler : isZero, type,
                    {type});
}

void decodeLookUpLogic(Builder &builder) {
  requireForm(builder.take("b32"));
  Handler handler =
      lanewise([](uint32_t a, uint32_t b, uint32_t c, uint8_t table) {
        uint32_t result = 0;
        for (unsigned row = 0; row < 8; ++row)
          if (table >> row & 1)
            result |=
                (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
        return result;
      });
  builder.emitPlain(handler, b32, {b32, b32, b32, u32});
}

void decodeShiftLeft(Builder &builder) {
  Type type = takeBitType(builder);
  builder.emitPlain(
      lanewise([](uint64_t a, uint32_t count) { return shiftLeft(a, count); }),
      type, {type, u32});
}

void decodeShiftRight(Builder &builder) {
  Type type = builder.takeType();
  builder.emitPlain(shiftRightHandler(type), type, {type, u32});
}

/// Reads a bit count, which wraps or is clamped at 32.
Operand limitedCount(Builder &builder, size_t index, bool clamps) {
  Handler limit = clamps ? lanewise([](uint32_t n) { return std::min(n, 32U); })
                         : lanewise([](uint32_t n) { return n % 32; });
  return builder.compute(limit, {builder.source(index, u32)});
}

bool takeClamp(Builder &builder) {
  return builder.requireOneOf({"wrap", "clamp"}) == 1;
}

void decodeFunnelShift(Builder &builder) {
  requireForm(builder.take("b32"));
  Handler handler = builder.requireOneOf({"l", "r"}) == 0
                        ? lanewise([](uint32_t low, uint64_t high, uint32_t n) {
                            return (high << 32 | low) << n >> 32;
                          })
                        : lanewise([](uint32_t low, uint64_t high, uint32_t n) {
                            return (high << 32 | low) >> n;
                          });
  Operand count = limitedCount(builder, 3, takeClamp(builder));
  builder.finish(b32,
                 builder.compute(handler, {builder.source(1, b32),
                                           builder.source(2, b32), count}));
}

void decodeBitMask(Builder &builder) {
  requireForm(builder.take("b32"));
  bool clamps = takeClamp(builder);
  builder.finish(
      u32, builder.compute(insertHandler,
                           {builder.constant(UINT64_MAX), builder.constant(0),
                            limitedCount(builder, 1, clamps),
                            limitedCount(builder, 2, clamps)}));
}

Handler extractHandler(Type type) {
  return forWord(type, []<typename T>(Tag<T>) {
    return lanewise([](T value, uint8_t position, uint8_t width) -> uint64_t {
      // Extending first supplies the bits above the top.
      bool negative = std::is_signed_v<T> && toBits(value) >> 63;
      auto from = [&](unsigned bit) {
        uint64_t bits = negative ? ~toBits(value) : toBits(value);
        bits = bit < 64 ? bits >> bit : 0;
        return negative ? ~bits : bits;
      };
      uint64_t field = from(position) & lowBits(width);
      if (std::is_signed_v<T> && width != 0 && from(position + width - 1) & 1)
        field |= ~lowBits(width);
      return field;
    });
  });
}

void decodeExtract(Builder &builder) {
  Type type = builder.takeType();
  builder.emitPlain(extractHandler(type), type, {type, u32, u32});
}

void decodeExtendField(Builder &builder) {
  Type type = builder.takeType();
  Operand width = limitedCount(builder, 2, takeClamp(builder));
  builder.finish(type, builder.compute(extractHandler(type),
                                       {builder.source(1, type),
                                        builder.constant(0), width}));
}

void decodeInsert(Builder &builder) {
  Type type = takeBitType(builder);
  builder.emitPlain(insertHandler, type, {type, type, u32, u32});
}

/// popc, clz and brev.
void decodeCount(Builder &builder) {
  Type type = takeBitType(builder);
  Handler handler = forWord(type, [&]<typename S>(Tag<S>) {
    using T = std::make_unsigned_t<S>;
    if (builder.opcode == "popc")
      return lanewise([](T a) { return std::popcount(a); });
    if (builder.opcode == "clz")
      return lanewise([](T a) { return std::countl_zero(a); });
    return lanewise([](T a) {
      T reversed = 0;
      for (unsigned bit = 0; bit < bitsOf<T>; ++bit, a >>= 1)
        reversed = reversed << 1 | (a & 1);
      return reversed;
    });
  });
  builder.emitPlain(handler, builder.opcode == "brev" ? type : u32, {type});
}

void decodeFindHighest(Builder &builder) {
  Type type = builder.takeType();
  Handler handler = forWord(type, []<typename T>(Tag<T>) {
    return lanewise([](T value, bool fromTop) -> uint32_t {
      uint64_t bits = toBits(value);
      if (std::is_signed_v<T> && bits >> 63)
        bits = ~bits;
      unsigned width = std::bit_width(bits);
      return fromTop && width != 0 ? bitsOf<T> - width : width - 1;
    });
  });
  Operand fromTop = builder.constant(builder.take("shiftamt"));
  builder.finish(u32,
                 builder.compute(handler, {builder.source(1, type), fromTop}));
}

void decodeFindNth(Builder &builder) {
  requireForm(builder.take("b32"));
  Handler handler = lanewise([](uint32_t mask, uint32_t base, int32_t offset) {
    if (offset == 0)
      return base < 32 && mask >> base & 1 ? base : UINT32_MAX;
    int step = offset > 0 ? 1 : -1;
    for (uint32_t bit = base; bit < 32; bit += step) {
      offset -= mask >> bit & 1 ? step : 0;
      if (offset == 0)
        return bit;
    }
    return UINT32_MAX;
  });
  builder.emitPlain(handler, b32, {b32, b32, b32});
}

void decodePermute(Builder &builder) {
  requireForm(builder.take("b32"));
  // A mode is four ordinary selectors, of which the operand chooses one.
  constexpr uint64_t modes[] = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670,
                                0x3333'2222'1111'0000, 0x3333'3222'3211'3210,
                                0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  Operand selectors = builder.source(3, b32);
  if (auto mode =
          builder.takeOneOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}))
    selectors = builder.compute(
        lanewise([](uint64_t all, uint32_t n) { return all >> n % 4 * 16; }),
        {builder.constant(modes[*mode]), selectors});
  Handler handler = lanewise([](uint32_t low, uint64_t high, uint32_t choices) {
    uint32_t result = 0;
    for (unsigned byte = 0; byte < 4; ++byte, choices >>= 4) {
      uint8_t chosen = (high << 32 | low) >> choices % 8 * 8;
      if (choices & 8)
        chosen = chosen & 0x80 ? 0xff : 0;
      result |= uint32_t{chosen} << 8 * byte;
    }
    return result;
  });
  builder.finish(b32,
                 builder.compute(handler, {builder.source(1, b32),
                                           builder.source(2, b32), selectors}));
}

} // namespace

Operand extractBits(Builder &builder, Operand value, unsigned position) {
  if (position == 0)
    return value;
  return builder.compute(shiftRightHandler(u64),
                         {value, builder.constant(position)});
}

Operand insertBits(Builder &builder, Operand whole, Operand part,
                   unsigned position, unsigned width) {
  return builder.compute(
      insertHandler,
      {part, whole, builder.constant(position), builder.constant(width)});
}

void addBitOperations(OperationTable &table) {
  table["and"] = decodeLogic<andHandler>;
  table["or"] = decodeLogic<orHandler>;
  table["xor"] = decodeLogic<xorHandler>;
  table["not"] = table["cnot"] = decodeNot;
  table["lop3"] = decodeLookUpLogic;
  table["shl"] = decodeShiftLeft;
  table["shr"] = decodeShiftRight;
  table["shf"] = decodeFunnelShift;
  table["bmsk"] = decodeBitMask;
  table["bfe"] = decodeExtract;
  table["szext"] = decodeExtendField;
  table["bfi"] = decodeInsert;
  table["popc"] = table["clz"] = table["brev"] = decodeCount;
  table["bfind"] = decodeFindHighest;
  table["fns"] = decodeFindNth;
  table["prmt"] = decodePermute;
}

} // namespace gpusim::ptx
