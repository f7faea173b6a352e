// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Vector instructions on integers.
#include "core/Text.h"
#include "gcn/Handlers.h"

namespace gpusim::gcn {
namespace {

using U = uint32_t;
using S = int32_t;

/// What exists for both signs, at 16 and at 32 bits.
template <typename T>
void addOrdered(OperationTable &table, const char *type) {
  auto add = [&](const char *name, auto lambda, const char *form = "") {
    table[concat("v_", name, "_", type, form)] = vectorOperation(lambda);
  };
  add("add", [](T a, T b) { return T(int64_t{a} + b); });
  add("sub", [](T a, T b) { return T(int64_t{a} - b); });
  add("add", [](T a, T b) { return saturate<T>(int64_t{a} + b); }, " clamp");
  add("sub", [](T a, T b) { return saturate<T>(int64_t{a} - b); }, " clamp");
  add("mul_lo", [](T a, T b) { return T(U(a) * U(b)); });
  add("min", [](T a, T b) { return std::min(a, b); });
  add("max", [](T a, T b) { return std::max(a, b); });
  add("min3", [](T a, T b, T c) { return std::min({a, b, c}); });
  add("max3", [](T a, T b, T c) { return std::max({a, b, c}); });
  add("med3", [](T a, T b, T c) {
    return std::max(std::min(a, b), std::min(std::max(a, b), c));
  });
  if constexpr (sizeof(T) == 4) {
    add("minmax", [](T a, T b, T c) { return std::max(std::min(a, b), c); });
    add("maxmin", [](T a, T b, T c) { return std::min(std::max(a, b), c); });
  }
  for (const char *form : {"", " clamp"})
    table[concat("v_subrev_", type, form)] =
        table[concat("v_sub_", type, form)].with(Operation::Swapped);
}

template <typename T>
void addNarrow(OperationTable &table, const char *sign) {
  addOrdered<T>(table, concat(sign, 16).c_str());
  auto named = [&](const char *name, const char *form = "") -> Operation & {
    return table[concat("v_", name, "_", sign, 16, form)];
  };
  named("mad") =
      vectorOperation([](T a, T b, T c) { return T(U(a) * U(b) + U(c)); });
  named("mad", " clamp") = vectorOperation(
      [](T a, T b, T c) { return saturate<T>(int64_t{a} * b + c); });
  table[concat("v_mad_", sign, "32_", sign, 16)] =
      vectorOperation([](T a, T b, U c) { return U(a) * U(b) + c; });
  table[concat("v_cvt_", sign, "32_", sign, 16)] =
      vectorOperation([](T a) { return U(a); });
  for (const char *name : {"mul_lo", "min", "max"})
    named(concat("pk_", name).c_str()) = named(name).with(Operation::Packed);
  // Only the older instructions clear the upper half of the destination.
  for (const char *name : {"min3", "max3", "med3"})
    named(name).half = Operation::Lower;
  for (const char *form : {"", " clamp"}) {
    for (const char *name : {"add", "sub", "mad"})
      named(concat("pk_", name).c_str(), form) =
          named(name, form).with(Operation::Packed);
    named("mad_legacy", form) = named("mad", form);
    named("mad", form).half = Operation::Lower;
    if (std::is_signed_v<T>)
      named("add", form).half = named("sub", form).half = Operation::Lower;
  }
}

/// Sums of the products of the fields of two words.
template <typename T, unsigned Width>
void addDotProduct(OperationTable &table, const char *sign) {
  static constexpr auto exact = [](T a, T b, T c) {
    int64_t sum = c;
    for (unsigned at = 0; at < 32; at += Width)
      sum += int64_t{extractField(a, at, Width)} * extractField(b, at, Width);
    return sum;
  };
  std::string name = concat("v_dot", 32 / Width);
  std::string types = concat("_", sign, "32_", sign, Width);
  table[name + types] =
      vectorOperation([](T a, T b, T c) { return T(exact(a, b, c)); });
  table[name + types + " clamp"] = vectorOperation(
      [](T a, T b, T c) { return saturate<T>(exact(a, b, c)); });
  table[name + "c" + types] = table[name + types].with(Operation::Accumulates);
}

/// The same, where a bit of `signs` says of each source whether it is signed.
template <unsigned Width>
void addMixedDotProduct(OperationTable &table) {
  static constexpr auto exact = [](U a, U b, S c, U signs) {
    auto field = [](U word, unsigned at, bool isSigned) {
      return isSigned ? extractField<S>(word, at, Width)
                      : S(extractField(word, at, Width));
    };
    int64_t sum = c;
    for (unsigned at = 0; at < 32; at += Width)
      sum += field(a, at, signs & 1) * field(b, at, signs & 2);
    return sum;
  };
  std::string name = concat("v_dot", 32 / Width, "_i32_iu", Width);
  table[name] = vectorOperation([](U a, U b, S c, U signs) {
                  return S(exact(a, b, c, signs));
                }).with(Operation::TakesSigns);
  table[name + " clamp"] = vectorOperation([](U a, U b, S c, U signs) {
                             return saturate<S>(exact(a, b, c, signs));
                           }).with(Operation::TakesSigns);
}

template <typename T>
void addShiftsAndComparisons(OperationTable &table) {
  using Count = std::conditional_t<sizeof(T) == 2, T, U>;
  using Signed = std::make_signed_t<T>;
  constexpr unsigned bits = 8 * sizeof(T);
  table[concat("v_lshlrev_b", bits)] =
      vectorOperation([](Count n, T a) { return T(a << n % bits); });
  table[concat("v_lshrrev_b", bits)] =
      vectorOperation([](Count n, T a) { return T(a >> n % bits); });
  table[concat("v_ashrrev_i", bits)] =
      vectorOperation([](Count n, Signed a) { return Signed(a >> n % bits); });
  addComparisons<T>(table, concat("u", bits), integerRelations);
  addComparisons<Signed>(table, concat("i", bits), integerRelations);
}

template <typename T>
void addProducts(OperationTable &table, const char *sign) {
  using Wide = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
  static constexpr auto product24 = [](T a, T b) {
    return Wide{extractField(a, 0, 24)} * extractField(b, 0, 24);
  };
  std::string narrow = concat(sign, "32_", sign, "24");
  table["v_mul_" + narrow] =
      vectorOperation([](T a, T b) { return U(product24(a, b)); });
  table["v_mul_hi_" + narrow] =
      vectorOperation([](T a, T b) { return U(product24(a, b) >> 32); });
  table["v_mad_" + narrow] =
      vectorOperation([](T a, T b, U c) { return U(product24(a, b)) + c; });
  table[concat("v_mul_hi_", sign, "32")] =
      vectorOperation([](T a, T b) { return U(Wide{a} * b >> 32); });
  table[concat("v_mad_", sign, "64_", sign, "32")] =
      vectorOperation([](T a, T b, Wide c) {
        uint64_t product = Wide{a} * b;
        uint64_t sum = product + c;
        // The flag is bit 64 of the exact sum.
        bool signsDiffer = (Wide(product) < 0) != (c < 0);
        return Flagged<uint64_t>{sum, (sum < product) != signsDiffer};
      });
  table[concat("v_cvt_pk_", sign, "16_", sign, "32")] =
      vectorOperation([](T a, T b) {
        using Narrow =
            std::conditional_t<std::is_signed_v<T>, int16_t, uint16_t>;
        return U(toBits(saturate<Narrow>(a)) | toBits(saturate<Narrow>(b))
                                                   << 16);
      });
  addDotProduct<T, 4>(table, sign);
  addDotProduct<T, 8>(table, sign);
  addDotProduct<T, 16>(table, sign);
  table[concat("v_bfe_", sign, "32")] =
      vectorOperation([](T a, U position, U width) {
        return extractField(a, position, width % 32);
      });
}

void addCarries(OperationTable &table) {
  using Carried = Flagged<U>;
  table["v_add_co_u32"] =
      vectorOperation([](U a, U b) { return Carried{a + b, a + b < a}; });
  table["v_sub_co_u32"] =
      vectorOperation([](U a, U b) { return Carried{a - b, a < b}; });
  table["v_addc_co_u32"] = vectorOperation([](U a, U b, bool c) {
    U sum = a + b + c;
    return Carried{sum, ((a & b) | ((a | b) & ~sum)) >> 31 != 0};
  });
  table["v_subb_co_u32"] = vectorOperation([](U a, U b, bool c) {
    U difference = a - b - c;
    return Carried{difference, ((~a & b) | ((~a | b) & difference)) >> 31 != 0};
  });
  table["v_add_co_u32 clamp"] = vectorOperation(
      [](U a, U b) { return Carried{a + std::min(b, ~a), a + b < a}; });
  table["v_sub_co_u32 clamp"] = vectorOperation(
      [](U a, U b) { return Carried{a - std::min(a, b), a < b}; });
  table["v_subrev_co_u32"] = table["v_sub_co_u32"].with(Operation::Swapped);
  table["v_subbrev_co_u32"] = table["v_subb_co_u32"].with(Operation::Swapped);
}

template <unsigned Width>
U sumOfDifferences(U a, U b, U sum) {
  for (unsigned at = 0; at < 32; at += Width) {
    U x = extractField(a, at, Width);
    U y = extractField(b, at, Width);
    sum += x < y ? y - x : x - y;
  }
  return sum;
}

U permuteBytes(U high, U low, U selectors) {
  uint64_t bytes = uint64_t{high} << 32 | low;
  U result = 0;
  for (unsigned position = 0; position < 32; position += 8) {
    unsigned selector = selectors >> position & 0xff;
    U byte = selector == 12 ? 0 : 0xff;
    if (selector < 8)
      byte = bytes >> 8 * selector & 0xff;
    else if (selector < 12)
      byte *= bytes >> (16 * (selector - 8) + 15) & 1;
    result |= byte << position;
  }
  return result;
}

void addBitwise(OperationTable &table) {
  auto add = [&](const char *name, auto lambda) {
    table[name] = vectorOperation(lambda);
  };
  for (const char *name : {"v_mov_b32", "v_accvgpr_read_b32",
                           "v_accvgpr_write_b32", "v_accvgpr_mov_b32"})
    add(name, [](U a) { return a; });
  add("v_mov_b64", [](uint64_t a) { return a; });
  add("v_cndmask_b32", [](U a, U b, bool c) { return c ? b : a; });
  add("v_not_b32", [](U a) { return ~a; });
  add("v_and_b32", [](U a, U b) { return a & b; });
  add("v_or_b32", [](U a, U b) { return a | b; });
  add("v_xor_b32", [](U a, U b) { return a ^ b; });
  add("v_xnor_b32", [](U a, U b) { return ~(a ^ b); });
  add("v_or3_b32", [](U a, U b, U c) { return a | b | c; });
  add("v_xor3_b32", [](U a, U b, U c) { return a ^ b ^ c; });
  add("v_and_or_b32", [](U a, U b, U c) { return (a & b) | c; });
  add("v_lshl_or_b32", [](U a, U n, U c) { return a << n % 32 | c; });
  add("v_lshl_add_u32", [](U a, U n, U c) { return (a << n % 32) + c; });
  add("v_lshl_add_u64", [](uint64_t a, U n, uint64_t c) {
    // Hardware takes a count above 4 for 0.
    return (a << (n % 8 > 4 ? 0 : n % 8)) + c;
  });
  add("v_add_lshl_u32", [](U a, U b, U n) { return (a + b) << n % 32; });
  add("v_add3_u32", [](U a, U b, U c) { return a + b + c; });
  add("v_xad_u32", [](U a, U b, U c) { return (a ^ b) + c; });
  add("v_sad_u8", [](U a, U b, U c) { return sumOfDifferences<8>(a, b, c); });
  add("v_sad_u16", [](U a, U b, U c) { return sumOfDifferences<16>(a, b, c); });
  add("v_sad_u32", [](U a, U b, U c) { return sumOfDifferences<32>(a, b, c); });
  add("v_bfi_b32", [](U mask, U a, U b) { return (a & mask) | (b & ~mask); });
  add("v_bfm_b32",
      [](U width, U n) { return ((1U << width % 32) - 1) << n % 32; });
  add("v_bfrev_b32", [](U a) { return reverseBits(a); });
  add("v_bcnt_u32_b32", [](U a, U b) { return std::popcount(a) + b; });
  add("v_ffbl_b32", [](U a) { return lowestBit(a); });
  add("v_ffbh_u32", [](U a) { return highestBit(a); });
  add("v_ffbh_i32", [](S a) { return highestBit<U>(a < 0 ? ~a : a); });
  add("v_alignbit_b32",
      [](U a, U b, U n) { return U((uint64_t{a} << 32 | b) >> n % 32); });
  add("v_alignbyte_b32",
      [](U a, U b, U n) { return U((uint64_t{a} << 32 | b) >> n % 4 * 8); });
  add("v_perm_b32", [](U a, U b, U c) { return permuteBytes(a, b, c); });
}

void addNarrowBitwise(OperationTable &table) {
  using H = uint16_t;
  auto add = [&](const char *name, auto lambda) {
    table[name] = vectorOperation(lambda);
  };
  add("v_mov_b16", [](H a) { return a; });
  add("v_cndmask_b16", [](H a, H b, bool c) { return c ? b : a; });
  add("v_not_b16", [](H a) -> H { return ~a; });
  add("v_and_b16", [](H a, H b) -> H { return a & b; });
  add("v_or_b16", [](H a, H b) -> H { return a | b; });
  add("v_xor_b16", [](H a, H b) -> H { return a ^ b; });
  add("v_sat_pk_u8_i16", [](U a) -> H {
    return saturate<uint8_t>(int16_t(a)) | saturate<uint8_t>(int16_t(a >> 16))
                                               << 8;
  });
}

} // namespace

void addIntegerOperations(OperationTable &table) {
  addNarrow<uint16_t>(table, "u");
  addNarrow<int16_t>(table, "i");
  addOrdered<U>(table, "u32");
  addOrdered<S>(table, "i32");
  addShiftsAndComparisons<uint16_t>(table);
  addShiftsAndComparisons<uint32_t>(table);
  addShiftsAndComparisons<uint64_t>(table);
  addProducts<U>(table, "u");
  addProducts<S>(table, "i");
  addCarries(table);
  addBitwise(table);
  addNarrowBitwise(table);
  addMixedDotProduct<4>(table);
  addMixedDotProduct<8>(table);
  for (const char *name : {"lshlrev_b16", "lshrrev_b16", "ashrrev_i16"})
    table[concat("v_pk_", name)] =
        table.at(concat("v_", name)).with(Operation::Packed);
  table["v_pk_mov_b32"] = table.at("v_mov_b32").with(Operation::Gathers);
}

} // namespace gpusim::gcn
