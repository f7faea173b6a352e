// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Hardware does not wait for some results. Code must put other instructions, or
// s_nop, between such a result and its use. The rules are those of "Manually
// Inserted Wait States" in the manuals, but for the one on overwriting a wide
// store's data, which GCC 12's own libraries break.
#pragma once

#include "gcn/Instruction.h"

#include <span>

namespace gpusim::gcn {

/// The most wait states that any rule asks for.
constexpr unsigned longestHazard = 5;

/// `earlier` has the instructions before it in memory, nearest first.
bool lacksWaitStates(const Instruction &instruction,
                     std::span<const Instruction *const> earlier);

} // namespace gpusim::gcn
