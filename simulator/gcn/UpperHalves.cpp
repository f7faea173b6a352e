// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/UpperHalves.h"

namespace gpusim::gcn {
namespace {

constexpr int none = -1;

/// For the destination and each source, the position of its bit.
std::array<int, 4> positionsIn(uint32_t first) {
  if (first >> 26 == 0b110101) // VOP3, which has op_sel.
    return {14, 11, 12, 13};
  if (first >> 31)
    return {none, none, none, none};

  // The short encodings use the top bit of a vector register's number. With
  // DPP, the first source is in the second word.
  unsigned source = first & 0x1ff;
  bool hasDpp = source == 0xe9 || source == 0xea || source == 0xfa;
  int ofSource = hasDpp ? 32 + 7 : source >= 256 ? 7 : none;
  constexpr int ofTarget = 24;
  constexpr int ofSecond = 16;
  switch (first >> 25) {
  case 0x3f: // VOP1
    return {ofTarget, ofSource, none, none};
  case 0x3e: // VOPC
    return {none, ofSource, ofSecond, none};
  case 0x37: // v_fmamk_f16, whose constant comes between.
    return {ofTarget, ofSource, none, ofSecond};
  default:
    return {ofTarget, ofSource, ofSecond, none};
  }
}

} // namespace

OperandSet takeUpperHalves(std::span<uint32_t> words, OperandSet candidates) {
  OperandSet taken = 0;
  OperandSet operand = 1;
  for (int position : positionsIn(words[0])) {
    size_t word = position / 32;
    if (candidates & operand && position != none && word < words.size() &&
        words[word] >> position % 32 & 1) {
      words[word] &= ~(1U << position % 32);
      taken |= operand;
    }
    operand <<= 1;
  }
  return taken;
}

bool widenMove(uint32_t &firstWord) {
  struct Twin {
    uint32_t mask, narrow, wide;
  };
  constexpr Twin twins[] = {{0xfe01fe00, 0x7e003800, 0x7e000200},
                            {0xffff0000, 0xd59c0000, 0xd5810000},
                            {0xfe01fe00, 0x7e00cc00, 0x7e00ca00}};
  for (auto [mask, narrow, wide] : twins) {
    if ((firstWord & mask) == narrow) {
      firstWord ^= narrow ^ wide;
      return true;
    }
  }
  return false;
}

} // namespace gpusim::gcn
