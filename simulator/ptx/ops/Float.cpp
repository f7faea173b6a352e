// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Floating-point arithmetic. Half-precision forms are computed in double, and
// the approximate instructions as exactly as the host's library does.
#include "ptx/Lanewise.h"
#include "ptx/Operations.h"

#include <cmath>

namespace gpusim::ptx {
namespace {

template <typename T>
T extremum(T a, T b, bool smaller) {
  if (std::isnan(a) || std::isnan(b))
    return std::isnan(a) ? b : a;
  bool less = a < b || (a == b && std::signbit(a));
  return less == smaller ? a : b;
}

struct Operation {
  Handler handler;
  unsigned arity;
};

template <typename T>
Operation findOperation(std::string_view opcode) {
  const std::pair<std::string_view, Operation> operations[] = {
      {"add", {lanewise([](T a, T b) { return a + b; }), 2}},
      {"sub", {lanewise([](T a, T b) { return a - b; }), 2}},
      {"mul", {lanewise([](T a, T b) { return a * b; }), 2}},
      {"div", {lanewise([](T a, T b) { return a / b; }), 2}},
      {"fma", {lanewise([](T a, T b, T c) { return std::fma(a, b, c); }), 3}},
      {"min", {lanewise([](T a, T b) { return extremum(a, b, true); }), 2}},
      {"max", {lanewise([](T a, T b) { return extremum(a, b, false); }), 2}},
      {"abs", {lanewise([](T a) { return std::fabs(a); }), 1}},
      {"neg", {lanewise([](T a) { return -a; }), 1}},
      {"rcp", {lanewise([](T a) { return 1 / a; }), 1}},
      {"sqrt", {lanewise([](T a) { return std::sqrt(a); }), 1}},
      {"rsqrt", {lanewise([](T a) { return T(1 / std::sqrt(double(a))); }), 1}},
      {"sin", {lanewise([](T a) { return std::sin(a); }), 1}},
      {"cos", {lanewise([](T a) { return std::cos(a); }), 1}},
      {"tanh", {lanewise([](T a) { return std::tanh(a); }), 1}},
      {"lg2", {lanewise([](T a) { return std::log2(a); }), 1}},
      {"ex2", {lanewise([](T a) { return std::exp2(a); }), 1}}};
  for (auto [name, operation] : operations)
    if (name == (opcode == "mad" ? "fma" : opcode))
      return operation;
  return {nullptr, 0};
}

/// Of a double, the gross approximations use and give only the upper word.
double upperWord(double value) {
  return fromBits<double>(std::isnan(value) ? 0x7fffffff'00000000
                                            : toBits(value) >> 32 << 32);
}

/// Null unless the approximate form differs by more than its last bits.
Handler findApproximation(std::string_view opcode, Type type, bool flushes) {
  if (opcode == "div" && type == f32)
    return lanewise([](float a, float b) {
      return std::fabs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b;
    });
  if (type != f64 || !flushes)
    return nullptr;
  if (opcode == "rcp")
    return lanewise([](double a) { return upperWord(1 / upperWord(a)); });
  if (opcode == "rsqrt")
    return lanewise(
        [](double a) { return upperWord(1 / std::sqrt(upperWord(a))); });
  return nullptr;
}

/// The product of two half-precision numbers is exact, but not the sum.
constexpr Handler halfFmaHandler = lanewise(
    [](double a, double b, double c) { return sumRoundedToOdd(a * b, c); });

struct Modifiers {
  Rounding rounding;
  bool flushes;
  bool saturates;
  bool rectifies;
  bool propagatesNan;
};

/// Computes one value of the unpacked `type`.
Operand computeElement(Builder &builder, Type type, Handler handler,
                       Builder::Operands sources, const Modifiers &modifiers) {
  Type working = type.isHalf() ? f64 : type;
  for (Operand &source : sources) {
    if (modifiers.flushes)
      source = flushSubnormal(builder, source, type);
    if (type.isHalf())
      source = widen(builder, source, type);
  }
  Operand result =
      computeRounded(builder, handler, sources, modifiers.rounding);
  if (modifiers.propagatesNan) {
    Handler propagate = forFloat(working, []<typename T>(Tag<T>) {
      return lanewise([](T value, T a, T b) {
        return std::isunordered(a, b) ? NAN : value;
      });
    });
    result =
        builder.compute(propagate, {result, sources.front(), sources.back()});
  }
  if (modifiers.rectifies)
    result = builder.compute(lanewise([](double a) { return a < 0 ? 0 : a; }),
                             {result});
  if (modifiers.saturates)
    result = saturate(builder, result, working);
  if (type.isHalf())
    result = narrow(builder, result, type, modifiers.rounding);
  return modifiers.flushes ? flushSubnormal(builder, result, type) : result;
}

void decodeFloatOnly(Builder &builder) {
  Type type = builder.takeType();
  requireForm(type.isFloat());
  decodeFloatArithmetic(builder, type);
}

/// On the bits, so that a NaN takes the sign too.
void decodeCopySign(Builder &builder) {
  Type type = builder.takeType();
  requireForm(type == f32 || type == f64);
  unsigned signBit = type.bits - 1;
  Operand sign = extractBits(builder, builder.source(1, type), signBit);
  builder.finish(
      type, insertBits(builder, builder.source(2, type), sign, signBit, 1));
}

void decodeClassTest(Builder &builder) {
  auto set = [](auto... classes) { return ((1U << classes) | ...); };
  // PTX counts zero as normal.
  const unsigned classes[] = {set(FP_ZERO, FP_SUBNORMAL, FP_NORMAL),
                              set(FP_INFINITE),
                              ~set(FP_NAN),
                              set(FP_NAN),
                              set(FP_ZERO, FP_NORMAL),
                              set(FP_SUBNORMAL)};
  unsigned test = builder.requireOneOf(
      {"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  Type type = builder.takeType();
  Handler handler = forFloat(type, []<typename T>(Tag<T>) {
    return lanewise(
        [](T a, uint32_t wanted) { return wanted >> std::fpclassify(a) & 1; });
  });
  builder.finish(pred,
                 builder.compute(handler, {builder.source(1, type),
                                           builder.constant(classes[test])}));
}

} // namespace

void decodeFloatArithmetic(Builder &builder, Type type) {
  Operation operation = type == f32 ? findOperation<float>(builder.opcode)
                                    : findOperation<double>(builder.opcode);
  bool approximates = builder.takeOneOf({"approx", "full"}) == 0;
  Modifiers modifiers{takeRounding(builder).value_or(Rounding::NearestEven),
                      builder.take("ftz"), builder.take("sat"),
                      type.isHalf() && builder.take("relu"),
                      operation.arity == 2 && builder.take("NaN")};
  if (Handler special =
          findApproximation(builder.opcode, type, modifiers.flushes);
      special && approximates)
    operation.handler = special;
  if (type.isHalf() && builder.opcode == "fma")
    operation.handler = halfFmaHandler;

  Builder::Operands sources;
  for (unsigned index = 1; index <= operation.arity; ++index)
    sources.push_back(builder.source(index, type));
  Type element = type.element();
  Operand result =
      computeElement(builder, element, operation.handler, sources, modifiers);
  if (type.packed) {
    for (Operand &source : sources)
      source = extractBits(builder, source, element.bits);
    Operand upper =
        computeElement(builder, element, operation.handler, sources, modifiers);
    result = insertBits(builder, result, upper, element.bits, element.bits);
  }
  builder.finish(type, result);
}

void addFloatOperations(OperationTable &table) {
  for (const char *opcode :
       {"fma", "rcp", "sqrt", "rsqrt", "sin", "cos", "tanh", "lg2", "ex2"})
    table[opcode] = decodeFloatOnly;
  table["copysign"] = decodeCopySign;
  table["testp"] = decodeClassTest;
}

} // namespace gpusim::ptx
