// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Device code cannot throw: nothing defines __cxa_throw there. But the host's
// front end has prepared for it wherever an object has a destructor, and the
// offload compiler gives up on those paths with "cannot support nonlocal goto".
#include "gcc-plugin/workarounds/Passes.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {

unsigned removeExceptionPaths(function *body) {
  if (!body->eh || !body->eh->region_tree)
    return 0;
  for (gimple *statement : statementsOf(body)) {
    if (auto *call = dyn_cast<gcall *>(statement)) {
      gimple_call_set_nothrow(call, true);
      remove_stmt_from_eh_lp(call);
    }
  }
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, body) { gimple_purge_dead_eh_edges(block); }
  // GCC's own `ehcleanup` then removes the regions that nothing leads to.
  return TODO_cleanup_cfg;
}

} // namespace warpstack::gcc
