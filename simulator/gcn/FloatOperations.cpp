// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Vector instructions on floating-point numbers. They round to nearest and keep
// subnormal numbers, and the approximate ones are as exact as the host's.
#include "core/Rounding.h"
#include "core/Text.h"
#include "gcn/Handlers.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace gpusim::gcn {
namespace {

template <typename Integer>
Integer truncate(double value) {
  using Limits = std::numeric_limits<Integer>;
  return std::isnan(value) ? 0
                           : static_cast<Integer>(std::clamp<double>(
                                 value, Limits::min(), Limits::max()));
}

/// The number of a value's bit in the mask of v_cmp_class.
template <typename T>
unsigned classOf(T value) {
  if (std::isnan(value))
    return toBits(value) >> (std::numeric_limits<T>::digits - 2) & 1;
  unsigned fromZero = std::isinf(value)      ? 3
                      : std::isnormal(value) ? 2
                                             : value != 0;
  return std::signbit(value) ? 5 - fromZero : 6 + fromZero;
}

template <typename T>
void addArithmetic(OperationTable &table, const char *type) {
  auto add = [&](const char *name, auto lambda,
                 Operation::Rewrite rewrite = Operation::None) {
    table[concat("v_", name, "_", type)] = vectorOperation(lambda, rewrite);
  };
  auto fused = [](T a, T b, T c) { return std::fma(a, b, c); };
  auto unfused = [](T a, T b, T c) { return a * b + c; };
  add("add", [](T a, T b) { return a + b; });
  add("sub", [](T a, T b) { return a - b; });
  add("subrev", [](T a, T b) { return b - a; });
  add("mul", [](T a, T b) { return a * b; });
  add("fma", fused);
  add("fmac", fused, Operation::Accumulates);
  add("mac", unfused, Operation::Accumulates);
  for (const char *name : {"mad", "madak", "madmk"})
    add(name, unfused);
  add("min", [](T a, T b) { return std::fmin(a, b); });
  add("max", [](T a, T b) { return std::fmax(a, b); });
  add("min3", [](T a, T b, T c) { return std::fmin(std::fmin(a, b), c); });
  add("max3", [](T a, T b, T c) { return std::fmax(std::fmax(a, b), c); });
  add("med3", [](T a, T b, T c) {
    return std::fmax(std::fmin(a, b), std::fmin(std::fmax(a, b), c));
  });
  add("trunc", [](T a) { return std::trunc(a); });
  add("floor", [](T a) { return std::floor(a); });
  add("ceil", [](T a) { return std::ceil(a); });
  add("rndne", [](T a) { return std::nearbyint(a); });
  add("fract", [](T a) {
    return std::min(a - std::floor(a), std::nextafter(T{1}, T{0}));
  });
  for (const char *name : {"rcp", "rcp_iflag"})
    add(name, [](T a) { return 1 / a; });
  add("sqrt", [](T a) { return std::sqrt(a); });
  add("rsq", [](T a) { return 1 / std::sqrt(a); });
  add("exp", [](T a) { return std::exp2(a); });
  add("log", [](T a) { return std::log2(a); });
  add("sin", [](T turns) { return T(std::sin(2 * std::numbers::pi * turns)); });
  add("cos", [](T turns) { return T(std::cos(2 * std::numbers::pi * turns)); });
  add("ldexp", [](T a, int32_t n) { return std::ldexp(a, n); });
  add("frexp_mant", [](T a) {
    int exponent = 0;
    return std::frexp(a, &exponent);
  });
  add("frexp_exp_i32",
      [](T a) { return std::isfinite(a) && a != 0 ? std::ilogb(a) + 1 : 0; });
  add("cvt_i32", [](T a) { return truncate<int32_t>(a); });
  add("cvt_u32", [](T a) { return truncate<uint32_t>(a); });
  table[concat("v_cvt_", type, "_i32")] =
      vectorOperation([](int32_t a) { return T(a); });
  table[concat("v_cvt_", type, "_u32")] =
      vectorOperation([](uint32_t a) { return T(a); });
  add("cmp_class",
      [](T a, uint32_t set) { return (set >> classOf(a) & 1) != 0; });
  addComparisons<T>(table, type,
                    {"f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge",
                     "nlg", "ngt", "nle", "neq", "nlt", "tru"});

  // These three are only ever steps of a division, whose last step has both of
  // the original operands. So that one divides, and none needs to scale.
  add("div_scale", [](T a, T, T) { return Flagged<T>{a, false}; });
  add("div_fmas", fused);
  add("div_fixup", [](T, T divisor, T dividend) { return dividend / divisor; });
}

template <unsigned Byte>
void addByteConversion(OperationTable &table) {
  table[concat("v_cvt_f32_ubyte", Byte)] = vectorOperation(
      [](uint32_t a) { return static_cast<float>(a >> 8 * Byte & 0xff); });
}

enum Packed { Move, Add, Multiply, Fuse };

/// Operations on two 32-bit values in a pair of registers.
void packed(Wave &wave, const Instruction &instruction) {
  const std::vector<Operand> &operands = instruction.operands;
  forEachLane(wave.exec(), [&](unsigned lane) {
    // `half` is that of the result, which chooses the half of each source.
    auto bits = [&](unsigned source, unsigned half) -> uint32_t {
      return wave.readLane(operands[source + 1], lane) >>
             32 * (instruction.takesUpper[half] >> source & 1);
    };
    auto compute = [&](unsigned half) -> uint32_t {
      if (instruction.variant == Move)
        return bits(half, 0);
      auto real = [&](unsigned source) {
        auto value = fromBits<float>(bits(source, half));
        return instruction.negates[half] >> source & 1 ? -value : value;
      };
      if (instruction.variant == Fuse)
        return toBits(std::fma(real(0), real(1), real(2)));
      return toBits(instruction.variant == Add ? real(0) + real(1)
                                               : real(0) * real(1));
    };
    uint32_t lower = compute(0);
    wave.vector(operands[0].first + 1, lane) = compute(1);
    wave.vector(operands[0].first, lane) = lower;
  });
}

} // namespace

void addFloatOperations(OperationTable &table) {
  addArithmetic<float>(table, "f32");
  addArithmetic<double>(table, "f64");
  table["v_cvt_f32_f64"] =
      vectorOperation([](double a) { return static_cast<float>(a); });
  table["v_cvt_f64_f32"] = vectorOperation([](float a) -> double { return a; });
  table["v_cvt_f32_f16"] = vectorOperation(
      [](uint16_t a) { return static_cast<float>(halfFormat.decode(a)); });
  table["v_cvt_f16_f32"] = vectorOperation([](float a) -> uint16_t {
    return halfFormat.encode(a, Rounding::NearestEven);
  });
  addByteConversion<0>(table);
  addByteConversion<1>(table);
  addByteConversion<2>(table);
  addByteConversion<3>(table);
  table["v_pk_mov_b32"] = {packed, 1, Move};
  table["v_pk_add_f32"] = {packed, 1, Add};
  table["v_pk_mul_f32"] = {packed, 1, Multiply};
  table["v_pk_fma_f32"] = {packed, 1, Fuse};
}

} // namespace gpusim::gcn
