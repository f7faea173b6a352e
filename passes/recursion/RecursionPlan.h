// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Decides what becomes of each cycle of calls.
#pragma once

#include "passes/support/CallGraph.h"

namespace warpstack {

struct RecursionPlan {
  enum class Kind {
    None,
    /// Becomes a loop over frames on the soft stack.
    Loop,
    /// Stays a cycle of direct calls, but its locals move.
    Calls,
  };

  /// By node index.
  std::vector<Kind> kinds;
  std::vector<Component> loops;
  /// The cycles that still grow the hardware stack, and so need guards.
  std::vector<Component> guarded;
  /// The functions that call out of the module, and that a call into it may
  /// reach. A cycle across units passes through one, so they need guards too.
  std::vector<const CallNode *> exits;
};

/// Says in remarks what it decided and why.
RecursionPlan planRecursion(const CallGraph &graph);

} // namespace warpstack
