// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Recursion as a loop over frames on the soft stack.
//
// PTX has as many registers as a function likes, and the hardware stack is
// where a call keeps them. A call within a cycle therefore becomes: take the
// callee's frame, store the live registers above it, note where to come back,
// and branch. A return branches back by that note. Each function of a small
// cycle gets a copy of all their bodies. Those of a larger one call a new
// function that has them.
#pragma once

#include "gcc-plugin/nvptx/Checks.h"

namespace warpstack::gcc::nvptx {

/// Why the functions of a cycle of direct calls must keep calling, if they
/// must.
std::optional<std::string>
findLoopObstacle(const std::vector<Function *> &cycle);

struct Loop {
  /// The most that a call keeps beside the callee's frame.
  uint64_t savedBytes;
  /// The function that the members call, if they have no copies.
  std::optional<Function> shared;
};

/// The functions have frames and checked allocations, and no prologues yet.
Loop turnIntoLoop(const std::vector<Function *> &cycle, Sites &sites);

} // namespace warpstack::gcc::nvptx
