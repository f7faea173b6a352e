// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// On RDNA 3 a 16-bit operand may be the upper half of its register. Releases of
// LLVM differ in which of those they can disassemble, and in how they print
// them. So the bits that say so are taken out of the encoding beforehand.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace gpusim::gcn {

/// Has a bit for each operand, in the order of the assembly text.
using OperandSet = unsigned;

/// Of those `candidates` whose bit in the encoding would mean an upper half,
/// clears the bit, and returns which had it set.
OperandSet takeUpperHalves(std::span<uint32_t> words, OperandSet candidates);

/// Makes v_mov_b16 and v_swap_b16, which not every release knows, their twins
/// of 32 bits. Returns false for any other instruction.
bool widenMove(uint32_t &firstWord);

} // namespace gpusim::gcn
