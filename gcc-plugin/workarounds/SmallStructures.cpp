// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's compiler gives a small structure the mode of an integer, even one
// that needs more alignment than the structure has. For nvptx a parameter's
// copy is then placed by its type and stored by its mode, which faults.
#include "gcc-plugin/core/Backend.h"
#include "gcc-plugin/workarounds/Passes.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {

unsigned alignSmallStructures(function *body) {
  for (tree parameter = DECL_ARGUMENTS(body->decl); parameter;
       parameter = DECL_CHAIN(parameter)) {
    tree type = TREE_TYPE(parameter);
    unsigned needed = modeAlignmentBits(type);
    if (!AGGREGATE_TYPE_P(type) || TYPE_ALIGN(type) >= needed)
      continue;
    TREE_TYPE(parameter) = build_aligned_type(type, needed);
    SET_DECL_ALIGN(parameter, std::max(DECL_ALIGN(parameter), needed));
  }
  return 0;
}

} // namespace warpstack::gcc
