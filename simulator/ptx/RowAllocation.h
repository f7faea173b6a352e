// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "ptx/Code.h"

namespace gpusim::ptx {

/// Replaces virtual rows with rows of the frame. Compilers declare thousands of
/// registers, and thousands of warps are resident, so registers that live
/// within one basic block share rows. The blocks must have been marked.
void allocateRows(Code &code, uint32_t virtualRows);

} // namespace gpusim::ptx
