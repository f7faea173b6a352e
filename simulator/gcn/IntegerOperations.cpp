// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Vector instructions on integers, and moves between lanes.
#include "core/Text.h"
#include "gcn/Handlers.h"

#include <algorithm>
#include <limits>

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
  static constexpr auto saturate = [](int64_t exact) {
    return T(std::clamp<int64_t>(exact, std::numeric_limits<T>::min(),
                                 std::numeric_limits<T>::max()));
  };
  add("add", [](T a, T b) { return T(int64_t{a} + b); });
  add("sub", [](T a, T b) { return T(int64_t{a} - b); });
  add("subrev", [](T a, T b) { return T(int64_t{b} - a); });
  add("add", [](T a, T b) { return saturate(int64_t{a} + b); }, " clamp");
  add("sub", [](T a, T b) { return saturate(int64_t{a} - b); }, " clamp");
  add("mul_lo", [](T a, T b) { return T(U(a) * U(b)); });
  add("min", [](T a, T b) { return std::min(a, b); });
  add("max", [](T a, T b) { return std::max(a, b); });
  add("min3", [](T a, T b, T c) { return std::min({a, b, c}); });
  add("max3", [](T a, T b, T c) { return std::max({a, b, c}); });
  add("med3", [](T a, T b, T c) {
    return std::max(std::min(a, b), std::min(std::max(a, b), c));
  });
  add("mad_legacy", [](T a, T b, T c) { return T(U(a) * U(b) + U(c)); });
}

template <typename T>
void addShiftsAndComparisons(OperationTable &table) {
  using Signed = std::make_signed_t<T>;
  constexpr unsigned bits = 8 * sizeof(T);
  table[concat("v_lshlrev_b", bits)] =
      vectorOperation([](U n, T a) { return T(a << n % bits); });
  table[concat("v_lshrrev_b", bits)] =
      vectorOperation([](U n, T a) { return T(a >> n % bits); });
  table[concat("v_ashrrev_i", bits)] =
      vectorOperation([](U n, Signed a) { return Signed(a >> n % bits); });
  auto names = {"f", "lt", "eq", "le", "gt", "ne", "ge", "t"};
  addComparisons<T>(table, concat("u", bits), names);
  addComparisons<Signed>(table, concat("i", bits), names);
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
        Flagged<Wide> sum{};
        sum.flag = __builtin_add_overflow(Wide{a} * b, c, &sum.value);
        return sum;
      });
  table[concat("v_bfe_", sign, "32")] =
      vectorOperation([](T a, U position, U width) {
        return extractField(a, position, width % 32);
      });
}

void addCarries(OperationTable &table) {
  static constexpr auto carrying = [](uint64_t exact) {
    return Flagged<U>{U(exact), exact >> 32 != 0};
  };
  auto subtract = [](U a, U b) { return carrying(uint64_t{a} - b); };
  auto borrow = [](U a, U b, bool c) { return carrying(uint64_t{a} - b - c); };
  table["v_add_co_u32"] =
      vectorOperation([](U a, U b) { return carrying(uint64_t{a} + b); });
  table["v_addc_co_u32"] = vectorOperation(
      [](U a, U b, bool c) { return carrying(uint64_t{a} + b + c); });
  table["v_sub_co_u32"] = vectorOperation(subtract);
  table["v_subrev_co_u32"] = vectorOperation(subtract, Operation::Swapped);
  table["v_subb_co_u32"] = vectorOperation(borrow);
  table["v_subbrev_co_u32"] = vectorOperation(borrow, Operation::Swapped);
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
  add("v_cndmask_b32", [](U a, U b, bool c) { return c ? b : a; });
  add("v_not_b32", [](U a) { return ~a; });
  add("v_and_b32", [](U a, U b) { return a & b; });
  add("v_or_b32", [](U a, U b) { return a | b; });
  add("v_xor_b32", [](U a, U b) { return a ^ b; });
  add("v_xnor_b32", [](U a, U b) { return ~(a ^ b); });
  add("v_or3_b32", [](U a, U b, U c) { return a | b | c; });
  add("v_and_or_b32", [](U a, U b, U c) { return (a & b) | c; });
  add("v_lshl_or_b32", [](U a, U n, U c) { return a << n % 32 | c; });
  add("v_lshl_add_u32", [](U a, U n, U c) { return (a << n % 32) + c; });
  add("v_add_lshl_u32", [](U a, U b, U n) { return (a + b) << n % 32; });
  add("v_add3_u32", [](U a, U b, U c) { return a + b + c; });
  add("v_xad_u32", [](U a, U b, U c) { return (a ^ b) + c; });
  add("v_sad_u32", [](U a, U b, U c) { return (a < b ? b - a : a - b) + c; });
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

/// The variant is the first lane that the mask stands for.
void countLowerLanes(Wave &wave, const Instruction &instruction) {
  const std::vector<Operand> &operands = instruction.operands;
  forEachLane(wave.exec(), [&](unsigned lane) {
    LaneMask mask = LaneMask{U(wave.readLane(operands[1], lane))}
                    << instruction.variant;
    wave.vector(operands[0].first, lane) =
        std::popcount(mask & ((LaneMask{1} << lane) - 1)) +
        wave.readLane(operands[2], lane);
  });
}

unsigned chosenLane(Wave &wave, const Instruction &instruction) {
  return (instruction.operands.size() > 2
              ? wave.readScalar(instruction.operands[2], {32})
              : std::countr_zero(wave.exec())) %
         waveSize;
}

void readOneLane(Wave &wave, const Instruction &instruction) {
  wave.writeScalar(
      instruction.operands[0],
      wave.readLane(instruction.operands[1], chosenLane(wave, instruction)));
}

void writeOneLane(Wave &wave, const Instruction &instruction) {
  wave.vector(instruction.operands[0].first, chosenLane(wave, instruction)) =
      wave.readScalar(instruction.operands[1], {32});
}

} // namespace

void addIntegerOperations(OperationTable &table) {
  addOrdered<uint16_t>(table, "u16");
  addOrdered<int16_t>(table, "i16");
  addOrdered<U>(table, "u32");
  addOrdered<S>(table, "i32");
  addShiftsAndComparisons<uint16_t>(table);
  addShiftsAndComparisons<uint32_t>(table);
  addShiftsAndComparisons<uint64_t>(table);
  addProducts<U>(table, "u");
  addProducts<S>(table, "i");
  addCarries(table);
  addBitwise(table);
  table["v_mbcnt_lo_u32_b32"] = {countLowerLanes, 1, 0};
  table["v_mbcnt_hi_u32_b32"] = {countLowerLanes, 1, 32};
  table["v_readlane_b32"] = table["v_readfirstlane_b32"] = {readOneLane};
  table["v_writelane_b32"] = {writeOneLane};
}

} // namespace gpusim::gcn
