// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Vector instructions on floating-point numbers. They round to nearest and keep
// subnormal numbers if they can, and the approximate ones are as exact as the
// host's.
#include "core/Rounding.h"
#include "core/Text.h"
#include "gcn/Handlers.h"

#include <numbers>

namespace gpusim::gcn {
namespace {

/// 53 bits of 2/pi, scaled, for reducing a huge argument of a sine.
double segmentOfTwoOverPi(double argument, uint32_t segment) {
  // The first 1,201 bits of the fraction.
  static constexpr uint64_t fraction[] = {
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
      0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c,
      0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
      0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
      0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
      0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08,
      0x56033046fc7b0000};
  constexpr int digits = 53;
  int exponent = toBits(argument) >> 52 & 0x7ff;
  int shift = segment % 32 * digits + std::max(exponent - 1077, 0);
  uint64_t bits = 0;
  for (size_t at = shift; at < size_t(shift) + digits; ++at)
    bits = bits << 1 | (at / 64 < std::size(fraction) &&
                        fraction[at / 64] >> (63 - at % 64) & 1);
  return std::ldexp(static_cast<double>(bits),
                    (exponent >= 1968 ? 128 : 0) - digits - shift);
}

/// For the instructions that have no subnormal numbers in single precision.
template <typename T>
T flushedIfSingle(T value) {
  if constexpr (std::is_same_v<T, float>)
    return flushed(value);
  else
    return value;
}

template <typename T, typename Function>
auto flushing(Function) {
  return [](T a) { return flushedIfSingle(Function()(flushedIfSingle(a))); };
}

/// In the IEEE mode, a signalling NaN is made quiet and is the result.
template <typename T, T (*Choose)(T, T)>
T extremum(T a, T b) {
  constexpr uint64_t quiet = uint64_t{1}
                             << (std::numeric_limits<T>::digits - 2);
  for (T value : {a, b})
    if (std::isnan(value) && !(toBits(value) & quiet))
      return fromBits<T>(toBits(value) | quiet);
  return Choose(a, b);
}

/// Folds the angle into a quarter turn first, which is exact, so that zeros are
/// too.
double sineOfTurns(double turns) {
  double angle = turns == 0 ? turns : turns - std::nearbyint(turns);
  if (std::fabs(angle) > 0.25)
    angle = std::copysign(0.5, angle) - angle;
  return std::sin(2 * std::numbers::pi * angle);
}

double cosineOfTurns(double turns) {
  double angle = turns - std::nearbyint(turns);
  return sineOfTurns(angle < 0 ? 0.25 + angle : 0.25 - angle);
}

template <typename T>
void addArithmetic(OperationTable &table, const char *type) {
  auto add = [&](const char *name, auto lambda,
                 Operation::Rewrite rewrite = Operation::None) {
    table[concat("v_", name, "_", type)] =
        vectorOperation(lambda).with(rewrite);
  };
  auto fused = [](T a, T b, T c) { return std::fma(a, b, c); };
  auto unfused = [](T a, T b, T c) {
    T product = flushedIfSingle(a) * flushedIfSingle(b);
    return flushedIfSingle(flushedIfSingle(product) + flushedIfSingle(c));
  };
  static constexpr auto lesser = extremum<T, minimum<T>>;
  static constexpr auto greater = extremum<T, maximum<T>>;
  add("add", [](T a, T b) { return a + b; });
  add("sub", [](T a, T b) { return a - b; });
  add("subrev", [](T a, T b) { return b - a; });
  add("mul", [](T a, T b) { return a * b; });
  for (const char *name : {"fma", "fmaak", "fmamk"})
    add(name, fused);
  add("fmac", fused, Operation::Accumulates);
  add("mac", unfused, Operation::Accumulates);
  for (const char *name : {"mad", "madak", "madmk"})
    add(name, unfused);
  add("min", [](T a, T b) { return lesser(a, b); });
  add("max", [](T a, T b) { return greater(a, b); });
  add("min3", [](T a, T b, T c) { return lesser(lesser(a, b), c); });
  add("max3", [](T a, T b, T c) { return greater(greater(a, b), c); });
  add("minmax", [](T a, T b, T c) { return greater(lesser(a, b), c); });
  add("maxmin", [](T a, T b, T c) { return lesser(greater(a, b), c); });
  add("med3", [](T a, T b, T c) {
    if (std::isnan(a) || std::isnan(b) || std::isnan(c))
      return lesser(lesser(a, b), c);
    return maximum(minimum(a, b), minimum(maximum(a, b), c));
  });
  add("trunc", [](T a) { return std::trunc(a); });
  add("floor", [](T a) { return std::floor(a); });
  add("ceil", [](T a) { return std::ceil(a); });
  add("rndne", [](T a) { return std::nearbyint(a); });
  add("fract", [](T a) {
    return std::min(a - std::floor(a), std::nextafter(T{1}, T{0}));
  });
  for (const char *name : {"rcp", "rcp_iflag"})
    add(name, flushing<T>([](T a) { return 1 / a; }));
  add("sqrt", flushing<T>([](T a) { return std::sqrt(a); }));
  add("rsq", flushing<T>([](T a) { return 1 / std::sqrt(a); }));
  add("exp", flushing<T>([](T a) { return std::exp2(a); }));
  add("log", flushing<T>([](T a) { return a < 0 ? -T(NAN) : std::log2(a); }));
  add("sin", [](T turns) { return T(sineOfTurns(turns)); });
  add("cos", [](T turns) { return T(cosineOfTurns(turns)); });
  add("ldexp", [](T a, int32_t n) { return std::ldexp(a, n); });
  add("frexp_mant", [](T a) {
    int exponent = 0;
    return std::frexp(a, &exponent);
  });
  add("frexp_exp_i32", [](T a) { return exponentOf(a); });
  add("cvt_i32", [](T a) { return truncate<int32_t>(a); });
  add("cvt_u32", [](T a) { return truncate<uint32_t>(a); });
  table[concat("v_cvt_", type, "_i32")] =
      vectorOperation([](int32_t a) { return T(a); });
  table[concat("v_cvt_", type, "_u32")] =
      vectorOperation([](uint32_t a) { return T(a); });
  add("cmp_class", [](T a, uint32_t set) {
    constexpr int fractionBits = std::numeric_limits<T>::digits - 1;
    return (set >> classOf(toBits(a), 8 * sizeof(T) - 1 - fractionBits,
                           fractionBits) &
            1) != 0;
  });
  table[concat("v_cmpx_class_", type)] =
      alsoWritingExec(table.at(concat("v_cmp_class_", type)));
  addComparisons<T>(table, type, floatRelations);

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

} // namespace

void addFloatOperations(OperationTable &table) {
  addArithmetic<float>(table, "f32");
  addArithmetic<double>(table, "f64");
  table["v_cvt_f32_f64"] =
      vectorOperation([](double a) { return static_cast<float>(a); });
  table["v_cvt_f64_f32"] = vectorOperation([](float a) -> double { return a; });
  table["v_cvt_flr_i32_f32"] =
      vectorOperation([](float a) { return truncate<int32_t>(std::floor(a)); });
  table["v_cvt_rpi_i32_f32"] = vectorOperation(
      [](float a) { return truncate<int32_t>(std::floor(a + 0.5)); });
  table["v_mul_legacy_f32"] = vectorOperation(
      [](float a, float b) { return a == 0 || b == 0 ? 0 : a * b; });
  table["v_fma_dx9_zero_f32"] = vectorOperation([](float a, float b, float c) {
    return a == 0 || b == 0 ? c : std::fma(a, b, c);
  });
  table["v_fmac_dx9_zero_f32"] =
      table["v_fma_dx9_zero_f32"].with(Operation::Accumulates);
  table["v_trig_preop_f64"] = vectorOperation(
      [](double a, uint32_t n) { return segmentOfTwoOverPi(a, n); });
  addByteConversion<0>(table);
  addByteConversion<1>(table);
  addByteConversion<2>(table);
  addByteConversion<3>(table);
  for (const char *name : {"add_f32", "mul_f32", "fma_f32"})
    table[concat("v_pk_", name)] =
        table.at(concat("v_", name)).with(Operation::Packed);
}

} // namespace gpusim::gcn
