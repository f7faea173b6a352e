// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Which functions must check the hardware stack.
#pragma once

#include "gcc-plugin/nvptx/Calls.h"

namespace warpstack::gcc::nvptx {

enum class Guard {
  None,
  /// Only a pointer of the wrong type or a nested region could make it recurse.
  Precaution,
  Recursion,
};

/// `pointerCalls` are those that resolvePointerCycles left. All vectors are by
/// the nodes of `calls`.
std::vector<Guard>
chooseGuards(const Unit &unit, const Calls &calls,
             const CallGraph &pointerCalls,
             const std::vector<std::optional<size_t>> &loopOf);

} // namespace warpstack::gcc::nvptx
