// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Scalar arithmetic.
#include "core/Text.h"
#include "gcn/Handlers.h"

namespace gpusim::gcn {
namespace {

template <typename T>
Flagged<T> nonZero(T value) {
  return {value, value != 0};
}

/// The variant says whether the destination gets the new mask.
template <typename Logic, typename T>
void saveExec(Wave &wave, const Instruction &instruction) {
  auto old = static_cast<T>(wave.pair(Exec));
  auto updated =
      static_cast<T>(Logic()(wave.pair(instruction.operands[1]), old));
  std::memcpy(&wave.scalars[instruction.operands[0].first],
              instruction.variant ? &updated : &old, sizeof(T));
  std::memcpy(&wave.scalars[Exec], &updated, sizeof(T));
  wave.scalars[Scc] = updated != 0;
}

template <typename Logic>
void addLogic(OperationTable &table, const std::string &name, Logic) {
  table[name + "_b32"] = scalarOperation(
      [](uint32_t a, uint32_t b) { return nonZero<uint32_t>(Logic()(a, b)); });
  table[name + "_b64"] = scalarOperation(
      [](uint64_t a, uint64_t b) { return nonZero(Logic()(a, b)); });
  table[name + "_saveexec_b32"] = {saveExec<Logic, uint32_t>};
  table[name + "_saveexec_b64"] = {saveExec<Logic, uint64_t>};
  table[name + "_wrexec_b32"] = {saveExec<Logic, uint32_t>, 1, true};
  table[name + "_wrexec_b64"] = {saveExec<Logic, uint64_t>, 1, true};
}

template <typename U>
void addBitOperations(OperationTable &table) {
  using S = std::make_signed_t<U>;
  constexpr unsigned bits = 8 * sizeof(U);
  auto add = [&](const char *name, auto lambda,
                 Operation::Rewrite rewrite = Operation::None) {
    table[concat("s_", name, 8 * sizeof(U))] =
        scalarOperation(lambda).with(rewrite);
  };
  add("mov_b", [](U a) { return a; });
  add(
      "cmov_b", [](U old, U a, bool scc) { return scc ? a : old; },
      Operation::Updates);
  add("cselect_b", [](U a, U b, bool scc) { return scc ? a : b; });
  add("not_b", [](U a) { return nonZero<U>(~a); });
  add("brev_b", [](U a) { return reverseBits(a); });
  add("lshl_b", [](U a, uint32_t n) { return nonZero<U>(a << n % bits); });
  add("lshr_b", [](U a, uint32_t n) { return nonZero<U>(a >> n % bits); });
  add("ashr_i", [](S a, uint32_t n) { return nonZero<S>(a >> n % bits); });
  add("bfm_b", [](uint32_t width, uint32_t position) {
    return ((U{1} << width % bits) - 1) << position % bits;
  });
  add("bfe_u", [](U a, uint32_t n) {
    return nonZero(extractField(a, n, n >> 16 & 127));
  });
  add("bfe_i", [](S a, uint32_t n) {
    return nonZero(extractField(a, n, n >> 16 & 127));
  });
  add("bcnt0_i32_b", [](U a) { return nonZero(std::popcount(U(~a))); });
  add("bcnt1_i32_b", [](U a) { return nonZero(std::popcount(a)); });
  add("ff0_i32_b", [](U a) { return lowestBit<U>(~a); });
  add("ff1_i32_b", [](U a) { return lowestBit(a); });
  add("flbit_i32_b", [](U a) { return highestBit(a); });
  table[bits == 32 ? "s_flbit_i32" : "s_flbit_i32_i64"] =
      scalarOperation([](S a) { return highestBit<U>(a < 0 ? ~a : a); });
  add(
      "bitset0_b", [](U a, uint32_t n) { return a & ~(U{1} << n % bits); },
      Operation::Updates);
  add(
      "bitset1_b", [](U a, uint32_t n) { return a | U{1} << n % bits; },
      Operation::Updates);
  add("bitcmp0_b", [](U a, uint32_t n) { return (a >> n % bits & 1) == 0; });
  add("bitcmp1_b", [](U a, uint32_t n) { return (a >> n % bits & 1) != 0; });
}

/// `Second` is narrower than T for the forms with a 16-bit constant.
template <typename T, typename Second>
void compare(Wave &wave, const Instruction &instruction) {
  auto read = [&](const Operand &operand) {
    return sizeof(T) == 8 ? wave.pair(operand) : wave.word(operand);
  };
  auto a = static_cast<T>(read(instruction.operands[0]));
  T b = static_cast<Second>(read(instruction.operands[1]));
  wave.scalars[Scc] = (relationOf(a, b) & instruction.variant) != 0;
}

Flagged<int32_t> overflowing(int64_t exact) {
  return {static_cast<int32_t>(exact), exact != static_cast<int32_t>(exact)};
}

Flagged<uint32_t> carrying(uint64_t exact) {
  return {static_cast<uint32_t>(exact), exact >> 32 != 0};
}

template <unsigned Shift>
void addShiftedSum(OperationTable &table) {
  table[concat("s_lshl", Shift, "_add_u32")] =
      scalarOperation([](uint32_t a, uint32_t b) {
        return carrying((uint64_t{a} << Shift) + b);
      });
}

void addArithmetic(OperationTable &table) {
  using U = uint32_t;
  using S = int32_t;
  auto add = [&](const char *name, auto lambda,
                 Operation::Rewrite rewrite = Operation::None) {
    table[name] = scalarOperation(lambda).with(rewrite);
  };
  add("s_add_u32", [](U a, U b) { return carrying(uint64_t{a} + b); });
  add("s_sub_u32", [](U a, U b) { return carrying(uint64_t{a} - b); });
  add("s_addc_u32",
      [](U a, U b, bool c) { return carrying(uint64_t{a} + b + c); });
  add("s_subb_u32",
      [](U a, U b, bool c) { return carrying(uint64_t{a} - b - c); });
  add("s_add_i32", [](S a, S b) { return overflowing(int64_t{a} + b); });
  add("s_sub_i32", [](S a, S b) { return overflowing(int64_t{a} - b); });
  add("s_mul_i32", [](U a, U b) { return a * b; });
  add("s_mul_hi_u32", [](U a, U b) { return U(uint64_t{a} * b >> 32); });
  add("s_mul_hi_i32", [](S a, S b) { return S(int64_t{a} * b >> 32); });
  add("s_min_u32", [](U a, U b) { return Flagged<U>{std::min(a, b), a < b}; });
  add("s_max_u32", [](U a, U b) { return Flagged<U>{std::max(a, b), a > b}; });
  add("s_min_i32", [](S a, S b) { return Flagged<S>{std::min(a, b), a < b}; });
  add("s_max_i32", [](S a, S b) { return Flagged<S>{std::max(a, b), a > b}; });
  add("s_abs_i32", [](S a) { return nonZero(a < 0 ? -U(a) : U(a)); });
  add("s_sext_i32_i8", [](S a) { return extractField(a, 0, 8); });
  add("s_sext_i32_i16", [](S a) { return extractField(a, 0, 16); });
  add("s_pack_ll_b32_b16", [](U a, U b) { return (a & 0xffff) | b << 16; });
  add("s_pack_lh_b32_b16",
      [](U a, U b) { return (a & 0xffff) | (b & 0xffff0000); });
  add("s_pack_hl_b32_b16", [](U a, U b) { return a >> 16 | b << 16; });
  add("s_pack_hh_b32_b16", [](U a, U b) { return a >> 16 | (b & 0xffff0000); });
  add("s_absdiff_i32",
      [](U a, U b) { return nonZero(S(a - b) < 0 ? b - a : a - b); });
  add(
      "s_cmovk_i32",
      [](S old, int16_t k, bool scc) { return scc ? S{k} : old; },
      Operation::Updates);
  add("s_movk_i32", [](int16_t k) { return S{k}; });
  add(
      "s_addk_i32", [](S a, int16_t k) { return overflowing(int64_t{a} + k); },
      Operation::Updates);
  add("s_mulk_i32", [](U a, int16_t k) { return a * k; }, Operation::Updates);
  addShiftedSum<1>(table);
  addShiftedSum<2>(table);
  addShiftedSum<3>(table);
  addShiftedSum<4>(table);

  unsigned relations = 0;
  for (const char *name : {"lt", "eq", "le", "gt", "lg", "ge"}) {
    ++relations;
    table[concat("s_cmp_", name, "_i32")] = {compare<S, S>, 0, relations};
    table[concat("s_cmp_", name, "_u32")] = {compare<U, U>, 0, relations};
    table[concat("s_cmp_", name, "_u64")] = {compare<uint64_t, uint64_t>, 0,
                                             relations};
    table[concat("s_cmpk_", name, "_i32")] = {compare<S, int16_t>, 0,
                                              relations};
    table[concat("s_cmpk_", name, "_u32")] = {compare<U, uint16_t>, 0,
                                              relations};
  }
}

} // namespace

void addScalarOperations(OperationTable &table) {
  using U = uint64_t;
  addLogic(table, "s_and", [](U a, U b) { return a & b; });
  addLogic(table, "s_or", [](U a, U b) { return a | b; });
  addLogic(table, "s_xor", [](U a, U b) { return a ^ b; });
  addLogic(table, "s_andn2", [](U a, U b) { return a & ~b; });
  addLogic(table, "s_orn2", [](U a, U b) { return a | ~b; });
  addLogic(table, "s_andn1", [](U a, U b) { return ~a & b; });
  addLogic(table, "s_orn1", [](U a, U b) { return ~a | b; });
  addLogic(table, "s_nand", [](U a, U b) { return ~(a & b); });
  addLogic(table, "s_nor", [](U a, U b) { return ~(a | b); });
  addLogic(table, "s_xnor", [](U a, U b) { return ~(a ^ b); });
  addBitOperations<uint32_t>(table);
  addBitOperations<uint64_t>(table);
  addArithmetic(table);
}

} // namespace gpusim::gcn
