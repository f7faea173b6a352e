// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The frame of a function that ptxas has not seen.
#pragma once

#include "ptx/Unit.h"

namespace gpusim::ptx {

/// Its local memory, and unless it is a kernel, the return address and the
/// registers that are live across a call.
uint64_t estimateFrame(const Function &function);

} // namespace gpusim::ptx
