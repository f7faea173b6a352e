// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's compiler leaves a thunk for the back end to print, which an
// offload target's cannot. GCC then makes it a function, too late for it to be
// compiled.
#include "gcc-plugin/workarounds/Passes.h"

#include "gcc-plugin/core/Gcc.h"

// Its header needs several that hold wide integers.
// NOLINTNEXTLINE(readability-identifier-naming): GCC's interface
bool expand_thunk(cgraph_node *, bool prints, bool makesGimple);

namespace warpstack::gcc {

void expandThunks() {
  cgraph_node *node = nullptr;
  FOR_EACH_DEFINED_FUNCTION(node) {
    if (!node->thunk || node->inlined_to)
      continue;
    // That has its parameters.
    node->get_untransformed_body();
    if (!expand_thunk(node, /*prints=*/false, /*makesGimple=*/true))
      continue;
    push_cfun(DECL_STRUCT_FUNCTION(node->decl));
    cgraph_edge::rebuild_edges();
    pop_cfun();
  }
}

} // namespace warpstack::gcc
