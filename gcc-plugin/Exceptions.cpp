// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Device code cannot throw: nothing defines __cxa_throw there. But the host's
// front end has prepared for it wherever an object has a destructor, and the
// offload compiler gives up on those paths with "cannot support nonlocal goto".
#include "gcc-plugin/Passes.h"

#include "entry-abi/ThrowSymbols.h"

#include "gcc-plugin/Gcc.h"

namespace warpstack::gcc {

unsigned abortInsteadOfThrowing(function *body) {
  for (gimple *statement : statementsOf(body)) {
    if (!abi::onlyFails(externalCalleeName(statement)))
      continue;
    gcall *call = buildCall(BUILT_IN_ABORT);
    gimple_move_vops(call, statement);
    gimple_call_set_ctrl_altering(call, true);
    gimple_stmt_iterator place = gsi_for_stmt(statement);
    gsi_replace(&place, call, /*update_eh_info=*/true);
  }
  return 0;
}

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
