// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// GCC rounds an alloca's size up before it moves the stack pointer, so a length
// of -1 asks for no bytes at all, and no later check could notice.
#include "gcc-plugin/workarounds/Passes.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {

unsigned limitAllocaSizes(function *body) {
  constexpr uint64_t MoreThanAnyStack = uint64_t{1} << 60;
  for (gimple *statement : statementsOf(body)) {
    if (!callsAlloca(statement))
      continue;
    tree size = gimple_call_arg(statement, 0);
    if (tree_fits_uhwi_p(size) && tree_to_uhwi(size) < MoreThanAnyStack)
      continue;
    tree type = TREE_TYPE(size);
    tree limited = make_ssa_name(type);
    insertBefore(statement,
                 gimple_build_assign(limited, MIN_EXPR, size,
                                     build_int_cstu(type, MoreThanAnyStack)));
    gimple_call_set_arg(statement, 0, limited);
    update_stmt(statement);
  }
  return 0;
}

} // namespace warpstack::gcc
