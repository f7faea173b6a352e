// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "ptx/Unit.h"

namespace gpusim::ptx {

/// The file and line from which a statement of the function was compiled, or
/// nothing without debug information.
std::string findSourcePlace(const Function &function, const Token &statement);

} // namespace gpusim::ptx
