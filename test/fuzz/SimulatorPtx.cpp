// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The simulator's reading of a PTX unit.
#include "ptx/Unit.h"
#include "test/fuzz/Target.h"

#include <algorithm>

void warpstack::fuzz::run(std::string_view input) {
  try {
    gpusim::ptx::Unit unit{std::string(input)};
    for (const auto &function : unit.functions)
      require(std::ranges::is_sorted(function.parameterOffsets()),
              "parameters do not wrap");
  } catch (const gpusim::ptx::SyntaxError &error) {
    require(*error.what(), "a refusal says why");
  }
}
