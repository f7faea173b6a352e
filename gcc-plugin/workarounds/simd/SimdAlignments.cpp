// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The host's compiler turns each variable of a simd loop's body into an array
// with an element for each lane of a vector, and forgets its alignment. But the
// variable stays in its scope, as a name for one element.
#include "gcc-plugin/workarounds/Passes.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

/// Gives whether some array's later elements cannot have their alignment.
bool alignArraysIn(tree scope) {
  bool isUneven = false;
  for (tree variable = BLOCK_VARS(scope); variable;
       variable = DECL_CHAIN(variable)) {
    if (!VAR_P(variable) || !DECL_HAS_VALUE_EXPR_P(variable) ||
        !DECL_USER_ALIGN(variable))
      continue;
    tree array = get_base_address(DECL_VALUE_EXPR(variable));
    if (!array || !VAR_P(array) || !hasAttribute(array, "omp simd array"))
      continue;
    SET_DECL_ALIGN(array, std::max(DECL_ALIGN(array), DECL_ALIGN(variable)));
    DECL_USER_ALIGN(array) = true;
    isUneven |=
        tree_to_uhwi(DECL_SIZE_UNIT(variable)) % DECL_ALIGN_UNIT(variable) != 0;
  }
  for (tree inner = BLOCK_SUBBLOCKS(scope); inner; inner = BLOCK_CHAIN(inner))
    isUneven |= alignArraysIn(inner);
  return isUneven;
}

} // namespace

unsigned alignSimdArrays(function *body) {
  if (!body->has_simduid_loops || !alignArraysIn(DECL_INITIAL(body->decl)))
    return 0;
  // A loop that is not vectorized uses only the first element.
  for (gimple *statement : statementsOf(body)) {
    if (!gimple_call_internal_p(statement, IFN_GOMP_SIMD_LANE))
      continue;
    gasm *obstacle =
        gimple_build_asm_vec("", nullptr, nullptr, nullptr, nullptr);
    gimple_asm_set_volatile(obstacle, true);
    insertBefore(statement, obstacle);
  }
  return 0;
}

} // namespace warpstack::gcc
