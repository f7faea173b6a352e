// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Symbols as messages show them.
#pragma once

#include <string>

namespace warpstack::gcc {

/// "f.constprop.0" is f to the user, but "f._omp_fn.0" is not.
std::string sourceSymbol(std::string symbol);

/// The same, demangled.
std::string readableName(const std::string &symbol);

} // namespace warpstack::gcc
