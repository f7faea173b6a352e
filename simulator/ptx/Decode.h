// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "ptx/Unit.h"

namespace gpusim::ptx {

/// Returns the code of a loaded function, decoding it the first time. A
/// statement that cannot be decoded faults if it is executed.
const Code &decode(const Function &function, uint64_t seed);

} // namespace gpusim::ptx
