// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Vector instructions on half-precision numbers. Most compute in double
// precision, which is wide enough that rounding twice does no harm.
#include "core/Rounding.h"
#include "core/Text.h"
#include "gcn/Handlers.h"

#include <cmath>

namespace gpusim::gcn {
namespace {

/// Makes the operands that the operation sees as doubles half-precision ones.
Operation narrowed(Operation operation) {
  for (Format &format : operation.formats)
    format.isHalf = format.isFloat && format.bits == 64;
  return operation;
}

double decode(uint32_t bits) { return halfFormat.decode(bits & 0xffff); }

/// Rounds to half precision, as the instructions without subnormal numbers do.
double toNormal(double value) {
  constexpr double leastNormal = 0x1p-14;
  value = decode(halfFormat.encodeKeepingNan(value, Rounding::NearestEven));
  return std::fabs(value) < leastNormal ? std::copysign(0.0, value) : value;
}

void addBorrowed(OperationTable &table) {
  auto borrow = [&](const std::string &name, const std::string &wide) {
    table[name] = narrowed(table.at(wide));
  };
  for (const char *name :
       {"add",  "sub",        "subrev", "mul",    "fma",       "min",
        "max",  "min3",       "max3",   "med3",   "rcp",       "sqrt",
        "rsq",  "log",        "exp",    "sin",    "cos",       "floor",
        "ceil", "frexp_mant", "trunc",  "rndne",  "div_fixup", "cvt_f32",
        "fmac", "fmaak",      "fmamk",  "minmax", "maxmin"})
    borrow(concat("v_", name, "_f16"), concat("v_", name, "_f64"));
  borrow("v_cvt_f16_f32", "v_cvt_f64_f32");
  for (const char *prefix : {"v_cmp_", "v_cmpx_"})
    for (const char *name : floatRelations)
      borrow(concat(prefix, name, "_f16"), concat(prefix, name, "_f64"));
}

void addOwn(OperationTable &table) {
  auto add = [&](const char *name, auto lambda) {
    table[name] = narrowed(vectorOperation(lambda));
  };
  add("v_mad_f16", [](double a, double b, double c) {
    return toNormal(toNormal(toNormal(a) * toNormal(b)) + toNormal(c));
  });
  add("v_fract_f16",
      [](double a) { return std::min(a - std::floor(a), 0x1.ffcp-1); });
  add("v_ldexp_f16", [](double a, int16_t n) { return std::ldexp(a, n); });
  add("v_frexp_exp_i16_f16", [](double a) -> int16_t { return exponentOf(a); });
  add("v_cvt_f16_u16", [](uint16_t a) -> double { return a; });
  add("v_cvt_f16_i16", [](int16_t a) -> double { return a; });
  add("v_cvt_u16_f16", [](double a) { return truncate<uint16_t>(a); });
  add("v_cvt_i16_f16", [](double a) { return truncate<int16_t>(a); });
  add("v_cvt_pkrtz_f16_f32", [](float a, float b) -> uint32_t {
    return halfFormat.encodeKeepingNan(a, Rounding::Zero) |
           halfFormat.encodeKeepingNan(b, Rounding::Zero) << 16;
  });
  add("v_dot2_f32_f16", [](uint32_t a, uint32_t b, float c) -> float {
    auto product = [&](unsigned at) {
      return toNormal(decode(a >> at)) * toNormal(decode(b >> at));
    };
    return flushed(static_cast<float>(product(0) + product(16) + flushed(c)));
  });
  table["v_dot2c_f32_f16"] =
      table["v_dot2_f32_f16"].with(Operation::Accumulates);

  // These two look at the bits, but their constants are half-precision ones.
  add("v_pack_b32_f16",
      [](uint16_t a, uint16_t b) { return uint32_t{b} << 16 | a; });
  add("v_cmp_class_f16", [](uint16_t a, uint32_t set) {
    return (set >>
                classOf(a, halfFormat.exponentBits, halfFormat.fractionBits) &
            1) != 0;
  });
  table["v_pack_b32_f16"].formats[1].isFloat = true;
  table["v_pack_b32_f16"].formats[2].isFloat = true;
  table["v_cmp_class_f16"].formats[1].isFloat = true;
  table["v_cmpx_class_f16"] = alsoWritingExec(table["v_cmp_class_f16"]);
}

} // namespace

void addHalfOperations(OperationTable &table) {
  addBorrowed(table);
  addOwn(table);
  for (const char *name : {"add", "mul", "fma", "min", "max"})
    table[concat("v_pk_", name, "_f16")] =
        table.at(concat("v_", name, "_f16")).with(Operation::Packed);

  // Older instructions clear the upper half of the destination.
  for (const char *name : {"mad", "fma", "div_fixup"})
    table[concat("v_", name, "_legacy_f16")] =
        table.at(concat("v_", name, "_f16"));
  for (const char *name : {"mad", "fma", "div_fixup", "min3", "max3", "med3"})
    table.at(concat("v_", name, "_f16")).half = Operation::Lower;
  table["v_madak_f16"] = table["v_madmk_f16"] = table.at("v_mad_f16");
  table["v_mac_f16"] = table.at("v_mad_f16").with(Operation::Accumulates);

  Operation mixed = table.at("v_fma_f32").with(Operation::Mixes);
  table["v_fma_mix_f32"] = mixed;
  mixed.formats[0].isHalf = true;
  table["v_fma_mixlo_f16"] = mixed.into(Operation::Lower);
  table["v_fma_mixhi_f16"] = mixed.into(Operation::Upper);
}

} // namespace gpusim::gcn
