// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// cvt, and the steps of it that other operations use.
#include "ptx/Lanewise.h"
#include "ptx/Operations.h"

#include <cfenv>
#include <cmath>
#include <limits>

namespace gpusim::ptx {
namespace {

void executeRounded(Warp &warp, const Instruction &instruction,
                    LaneMask lanes) {
  std::fesetround(static_cast<int>(instruction.immediate));
  instruction.inner(warp, instruction, lanes);
  std::fesetround(FE_TONEAREST);
}

Operand modeOperand(Builder &builder, Rounding rounding) {
  return builder.constant(static_cast<uint64_t>(rounding));
}

template <const FloatFormat &Format>
constexpr Handler encodeHandler = lanewise(
    [](double value, Rounding mode) { return Format.encode(value, mode); });

template <const FloatFormat &Format>
constexpr Handler decodeHandler =
    lanewise([](uint16_t bits) { return Format.decode(bits); });

Operand convertInteger(Builder &builder, Operand value, Type to, Type from) {
  if (builder.take("sat")) {
    value = extend(builder, value, from);
    if (!from.isSigned() && to != u64)
      value = builder.compute(
          lanewise([](uint64_t a) { return std::min<uint64_t>(a, INT64_MAX); }),
          {value});
    return !from.isSigned() && to == u64 ? value : clampTo(builder, value, to);
  }
  // The register may be wider than `to`, and is filled according to its sign.
  if (to.bits <= from.bits)
    return extend(builder, value, to);
  value = extend(builder, value, from);
  return from.isSigned() && !to.isSigned() ? extend(builder, value, to) : value;
}

template <typename T>
constexpr Handler toOddDoubleHandler = lanewise([](T a) {
  return sumRoundedToOdd(static_cast<double>(a >> 32) * 0x1p32,
                         static_cast<uint32_t>(a));
});

Operand integerToFloat(Builder &builder, Operand value, Type to, Type from) {
  std::optional<Rounding> rounding = takeRounding(builder);
  requireForm(rounding.has_value());
  Type working = to.isHalf() ? f64 : to;
  Handler handler = forFloat(working, [&]<typename T>(Tag<T>) {
    // Only this one has a vector instruction on every host.
    if (from.bits < 32 || from == Type{Type::Signed, 32})
      return lanewise([](int32_t a) { return static_cast<T>(a); });
    return from.bits == 64 && !from.isSigned()
               ? lanewise([](uint64_t a) { return static_cast<T>(a); })
               : lanewise([](int64_t a) { return static_cast<T>(a); });
  });
  if (to.isHalf())
    handler = from.isSigned() ? toOddDoubleHandler<int64_t>
                              : toOddDoubleHandler<uint64_t>;
  value = computeRounded(builder, handler, {extend(builder, value, from)},
                         to.isHalf() ? Rounding::NearestEven : *rounding);
  if (builder.take("sat"))
    value = saturate(builder, value, working);
  return to.isHalf() ? narrow(builder, value, to, *rounding) : value;
}

/// Applies an integer rounding modifier to a double, if there is one.
std::optional<Operand> takeIntegerRounding(Builder &builder, Operand value) {
  auto mode = builder.takeOneOf({"rni", "rzi", "rmi", "rpi"});
  if (!mode)
    return std::nullopt;
  return builder.compute(
      lanewise([](double a, Rounding how) { return roundToInteger(a, how); }),
      {value, builder.constant(*mode)});
}

Operand floatToInteger(Builder &builder, Operand value, Type to, Type from) {
  builder.take("sat");
  std::optional<Operand> whole =
      takeIntegerRounding(builder, widen(builder, value, from));
  requireForm(whole.has_value());
  Handler handler = forStorage(to, []<typename T>(Tag<T>) {
    return lanewise([](double a, T ifNan) -> T {
      using Limits = std::numeric_limits<T>;
      if (std::isnan(a))
        return ifNan;
      if (a >= static_cast<double>(Limits::max()))
        return Limits::max();
      return static_cast<T>(std::max<double>(a, Limits::min()));
    });
  });
  bool wide = from == f64 || to.bits == 64;
  uint64_t ifNan = wide ? uint64_t{1} << (to.bits - 1) : 0;
  return builder.compute(handler, {*whole, builder.constant(ifNan)});
}

void decodeFloatToFloat(Builder &builder, Type to, Type from, bool flushes) {
  std::optional<Rounding> rounding = takeRounding(builder);
  bool saturates = builder.take("sat");
  bool rectifies = builder.take("relu");
  auto convert = [&](size_t index) {
    Operand value = builder.source(index, from);
    if (flushes && from == f32)
      value = flushSubnormal(builder, value, from);
    value = widen(builder, value, from);
    value = takeIntegerRounding(builder, value).value_or(value);
    if (saturates)
      value = saturate(builder, value, f64);
    if (rectifies)
      value = builder.compute(
          lanewise([](double a) { return std::signbit(a) && a <= 0 ? 0 : a; }),
          {value});
    value = narrow(builder, value, to.element(),
                   rounding.value_or(Rounding::NearestEven));
    return flushes && to == f32 ? flushSubnormal(builder, value, to) : value;
  };
  requireForm(rounding || to.element().bits >= from.bits);
  Operand result = convert(1);
  if (to.packed)
    result = insertBits(builder, convert(2), result, 16, 16);
  builder.finish(to, result);
}

void decodeToTensorFloat(Builder &builder) {
  Rounding rounding = builder.take("rna")
                          ? Rounding::NearestAway
                          : takeRounding(builder).value_or(Rounding::Zero);
  requireForm(builder.takeType() == f32);
  Operand bits = builder.compute(encodeHandler<tensorFloatFormat>,
                                 {widen(builder, builder.source(1, f32), f32),
                                  modeOperand(builder, rounding)});
  // No register can be declared with this type, so only untyped ones fit.
  constexpr Type tf32{Type::BFloat, 32};
  builder.finish(tf32, insertBits(builder, builder.constant(0), bits, 13, 19));
}

void decodeConvert(Builder &builder) {
  if (builder.take("tf32"))
    return decodeToTensorFloat(builder);
  Type to = builder.takeType();
  Type from = builder.takeType();
  requireForm(to != pred && from != pred && !from.packed &&
              (!to.packed || from == f32));
  builder.accepts.widerRegisters =
      to.kind != Type::BFloat && from.kind != Type::BFloat;
  builder.accepts.specialRegisters = to.isInteger();
  bool flushes = builder.take("ftz");
  if (to.isFloat() && from.isFloat())
    return decodeFloatToFloat(builder, to, from, flushes);

  Operand value = builder.source(1, from);
  if (flushes && from == f32)
    value = flushSubnormal(builder, value, from);
  auto convert = to.isFloat()     ? integerToFloat
                 : from.isFloat() ? floatToInteger
                                  : convertInteger;
  builder.finish(to, convert(builder, value, to, from));
}

} // namespace

Operand extend(Builder &builder, Operand value, Type type) {
  if (type.bits == 64)
    return value;
  Handler handler = forStorage(
      type, []<typename T>(Tag<T>) { return lanewise([](T a) { return a; }); });
  return builder.compute(handler, {value});
}

Operand clampTo(Builder &builder, Operand value, Type type) {
  unsigned magnitudeBits = std::min(type.bits - type.isSigned(), 63);
  uint64_t highest = (uint64_t{1} << magnitudeBits) - 1;
  return builder.compute(lanewise([](int64_t a, int64_t low, int64_t high) {
                           return std::clamp(a, low, high);
                         }),
                         {value,
                          builder.constant(type.isSigned() ? ~highest : 0),
                          builder.constant(highest)});
}

std::optional<Rounding> takeRounding(Builder &builder) {
  if (auto mode = builder.takeOneOf({"rn", "rz", "rm", "rp"}))
    return static_cast<Rounding>(*mode);
  return std::nullopt;
}

Operand computeRounded(Builder &builder, Handler handler,
                       const Builder::Operands &sources, Rounding rounding) {
  Operand result = builder.compute(handler, sources);
  if (rounding != Rounding::NearestEven) {
    Instruction &instruction = builder.code.instructions.back();
    instruction.inner = std::exchange(instruction.execute, executeRounded);
    instruction.immediate = rounding == Rounding::Zero   ? FE_TOWARDZERO
                            : rounding == Rounding::Down ? FE_DOWNWARD
                                                         : FE_UPWARD;
  }
  return result;
}

Operand widen(Builder &builder, Operand value, Type type) {
  if (type == f64)
    return value;
  Handler handler = type == f32 ? lanewise([](float a) -> double { return a; })
                    : type.kind == Type::BFloat ? decodeHandler<bfloatFormat>
                                                : decodeHandler<halfFormat>;
  return builder.compute(handler, {value});
}

Operand narrow(Builder &builder, Operand value, Type type, Rounding rounding) {
  if (type == f64)
    return value;
  if (type == f32)
    return computeRounded(
        builder, lanewise([](double a) { return static_cast<float>(a); }),
        {value}, rounding);
  return builder.compute(type.kind == Type::BFloat ? encodeHandler<bfloatFormat>
                                                   : encodeHandler<halfFormat>,
                         {value, modeOperand(builder, rounding)});
}

Operand flushSubnormal(Builder &builder, Operand value, Type type) {
  unsigned fractionBits = type == f64                 ? 52
                          : type == f32               ? 23
                          : type.kind == Type::BFloat ? 7
                                                      : 10;
  uint64_t sign = uint64_t{1} << (type.bits - 1);
  uint64_t exponent = sign - (uint64_t{1} << fractionBits);
  return builder.compute(
      lanewise([](uint64_t bits, uint64_t exponentMask, uint64_t signMask) {
        return bits & exponentMask ? bits : bits & signMask;
      }),
      {value, builder.constant(exponent), builder.constant(sign)});
}

Operand saturate(Builder &builder, Operand value, Type type) {
  Handler handler = forFloat(type, []<typename T>(Tag<T>) {
    return lanewise([](T a) { return a > 0 ? std::min<T>(a, 1) : 0; });
  });
  return builder.compute(handler, {value});
}

void addConversions(OperationTable &table) { table["cvt"] = decodeConvert; }

} // namespace gpusim::ptx
