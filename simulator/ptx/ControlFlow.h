// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "ptx/Code.h"

namespace gpusim::ptx {

/// Marks the basic blocks, and ranks the instructions so that each comes after
/// all that lead to it, back edges apart, and what follows a loop comes after
/// all of the loop. The seed decides which side of a branch comes first.
void rankInstructions(Code &code, uint64_t seed);

} // namespace gpusim::ptx
