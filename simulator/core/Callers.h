// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The chain of calls in the report of a fault.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace gpusim {

/// A C++ symbol as its source has it. Any other is unchanged.
std::string demangle(const std::string &symbol);

/// " at a.c:12", or nothing for a place that is not known.
std::string atPlace(const std::string &place);

/// A line for each caller, the innermost first, with one for a function that
/// calls itself.
std::string describeCallers(size_t count,
                            const std::function<std::string(size_t)> &symbolOf,
                            const std::function<std::string(size_t)> &placeOf);

} // namespace gpusim
