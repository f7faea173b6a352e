// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The words of an instruction, as LLVM prints them.
#pragma once

#include "gcn/Instruction.h"

#include <optional>
#include <vector>

namespace gpusim::gcn {

/// The modifiers that mean different things to different operations. Each has
/// one bit for each source, and op_sel one more for the destination.
struct Selections {
  /// op_sel and op_sel_hi.
  std::array<std::optional<unsigned>, 2> takesUpper;
  /// neg_lo and neg_hi.
  std::array<unsigned, 2> negates{};
};

/// Splits at commas and spaces, except inside brackets.
std::vector<std::string_view> splitWords(std::string_view text);

/// Removes `open` and `close` from the ends of a word that has both.
bool unwrap(std::string_view &word, std::string_view open,
            std::string_view close = "");

/// A `Real` gets the bits of a double.
std::optional<Operand> parseOperand(std::string_view word);

/// Returns false if the modifier is not understood.
bool applyModifier(Instruction &instruction, Selections &selections,
                   std::string_view word);

} // namespace gpusim::gcn
