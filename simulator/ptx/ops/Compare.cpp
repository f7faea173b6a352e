// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Comparison and selection.
#include "ptx/Lanewise.h"
#include "ptx/Operations.h"

namespace gpusim::ptx {

constinit const Handler selectHandler =
    lanewise([](uint64_t a, uint64_t b, uint64_t condition) {
      return b ^ ((a ^ b) & -(condition & 1));
    });

namespace {

/// A comparison is the set of relations for which it is true.
enum Relation : unsigned { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

unsigned takeComparison(Builder &builder, Type type) {
  // In these lists, each name's position is its set of relations.
  if (auto set = builder.takeOneOf({"", "lt", "eq", "le", "gt", "ne", "ge"}))
    return *set;
  if (type.isFloat())
    return 7 + builder.requireOneOf(
                   {"num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  requireForm(type.kind == Type::Unsigned);
  return builder.requireOneOf({"", "lo", "", "ls", "hi", "", "hs"});
}

Operand compareIntegers(Builder &builder, Type type, unsigned relations,
                        Operand a, Operand b) {
  bool isEquality = relations == Equal || relations == (Less | Greater);
  requireForm(isEquality || type.kind != Type::Bits);
  if (relations & Greater)
    std::swap(a, b);
  Handler handler = forInteger(type, [&]<typename T>(Tag<T>) {
    if (isEquality)
      return relations & Equal ? lanewise([](T x, T y) { return x == y; })
                               : lanewise([](T x, T y) { return x != y; });
    return relations & Equal ? lanewise([](T x, T y) { return x <= y; })
                             : lanewise([](T x, T y) { return x < y; });
  });
  return builder.compute(handler, {a, b});
}

struct Comparison {
  Type type;
  unsigned relations;
  bool flushes;

  Operand operator()(Builder &builder, Operand a, Operand b) const {
    if (!type.isFloat())
      return compareIntegers(builder, type, relations, a, b);
    for (Operand *operand : {&a, &b}) {
      if (flushes)
        *operand = flushSubnormal(builder, *operand, type);
      if (type.isHalf())
        *operand = widen(builder, *operand, type);
    }
    Handler handler =
        forFloat(type.isHalf() ? f64 : type, []<typename T>(Tag<T>) {
          return lanewise([](T x, T y, uint32_t wanted) {
            unsigned found = x < y    ? Less
                             : x == y ? Equal
                             : x > y  ? Greater
                                      : Unordered;
            return (found & wanted) != 0;
          });
        });
    return builder.compute(handler, {a, b, builder.constant(relations)});
  }
};

/// The two results of set and setp: those of the lower and upper halves of a
/// packed type, or else the result and, if wanted, its complement.
std::pair<Operand, Operand> decodeResults(Builder &builder, Type type,
                                          bool wantsSecond) {
  Comparison compare{type.element(), takeComparison(builder, type),
                     builder.take("ftz")};
  Operand a = builder.source(1, type);
  Operand b = builder.source(2, type);
  Operand first = compare(builder, a, b);
  Operand second = first;
  if (type.packed) {
    Operand upper = extractBits(builder, a, 16);
    second = compare(builder, upper, extractBits(builder, b, 16));
  } else if (wantsSecond) {
    second = builder.compute(notHandler, {first});
  }
  if (auto logic = builder.takeOneOf({"and", "or", "xor"})) {
    Handler combine = std::array{andHandler, orHandler, xorHandler}[*logic];
    Operand other = builder.source(3, pred);
    if (wantsSecond)
      second = builder.compute(combine, {second, other});
    first = builder.compute(combine, {first, other});
  }
  return {first, second};
}

/// Writes both at once, as either may be the statement's guard.
void copyBoth(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  for (unsigned i = 0; i < 2; ++i)
    warp.copy(warp.value(instruction, i), warp.value(instruction, i + 2),
              lanes);
}

void decodeSetPredicate(Builder &builder) {
  bool isPair = builder.argument(0).kind == Argument::Pair;
  auto [first, second] = decodeResults(builder, builder.takeType(), isPair);
  if (!isPair)
    return builder.finish(pred, first);
  auto [p, q] = builder.destinationPair(0, pred);
  builder.emit(copyBoth, {p, q}, {first, second});
}

uint64_t trueValue(Type type) {
  if (!type.isFloat())
    return UINT64_MAX;
  return type == f32 ? 0x3f800000 : type.kind == Type::BFloat ? 0x3f80 : 0x3c00;
}

void decodeSet(Builder &builder) {
  Type result = builder.takeType();
  Type type = builder.takeType();
  auto [first, second] = decodeResults(builder, type, type.packed);
  auto toValue = [&](Operand condition) {
    return builder.compute(selectHandler, {builder.constant(trueValue(result)),
                                           builder.constant(0), condition});
  };
  Operand value = toValue(first);
  if (type.packed)
    value = insertBits(builder, value, toValue(second), 16, 16);
  builder.finish(result, value);
}

void decodeSelect(Builder &builder) {
  Type type = builder.takeType();
  builder.emitPlain(selectHandler, type, {type, type, pred});
}

void decodeSelectBySign(Builder &builder) {
  Type type = builder.takeType();
  Comparison compare{builder.takeType(), Greater | Equal, builder.take("ftz")};
  Operand condition =
      compare(builder, builder.source(3, compare.type), builder.constant(0));
  builder.finish(type, builder.compute(selectHandler,
                                       {builder.source(1, type),
                                        builder.source(2, type), condition}));
}

} // namespace

void addComparisons(OperationTable &table) {
  table["setp"] = decodeSetPredicate;
  table["set"] = decodeSet;
  table["selp"] = decodeSelect;
  table["slct"] = decodeSelectBySign;
}

} // namespace gpusim::ptx
