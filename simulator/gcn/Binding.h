// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "gcn/Operation.h"
#include "gcn/Syntax.h"

namespace gpusim::gcn {

/// Gives the parsed operands the meaning that they have for the operation.
/// Returns false if a modifier has none.
bool bind(Instruction &instruction, const Operation &operation,
          Selections selections);

} // namespace gpusim::gcn
