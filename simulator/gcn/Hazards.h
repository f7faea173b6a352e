// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Hardware does not wait for some results. Code must put other instructions, or
// s_nop, between such a result and its use. The rules are those of "Manually
// Inserted Wait States" in the manuals. The one on overwriting a wide store's
// data applies only to CDNA 3, since GCC 12's own libraries break it. RDNA
// waits by itself.
#pragma once

#include "gcn/Instruction.h"
#include "gcn/Processor.h"

#include <span>

namespace gpusim::gcn {

/// The most wait states that any rule asks for.
constexpr unsigned longestHazard = 5;

/// `earlier` has the instructions before it in memory, nearest first.
bool lacksWaitStates(Family family, const Instruction &instruction,
                     std::span<const Instruction *const> earlier);

} // namespace gpusim::gcn
