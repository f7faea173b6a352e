// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// On amdgcn GCC multiplies vectors of 64-bit integers by halves, and adds the
// product of the two high halves to the result. So no product may have both:
//
//   a * b   becomes   low(a) * b + (a ^ low(a)) * low(b)
#include "gcc-plugin/workarounds/Passes.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

bool isWideVector(tree value) {
  if (!value || !VECTOR_TYPE_P(TREE_TYPE(value)))
    return false;
  tree element = TREE_TYPE(TREE_TYPE(value));
  return INTEGRAL_TYPE_P(element) && TYPE_PRECISION(element) == 64;
}

tree multiplyBefore(gimple *position, tree left, tree right) {
  tree given = TREE_TYPE(left);
  tree type = unsigned_type_for(given);
  auto compute = [&](auto... operation) {
    return computeBefore(position, type, operation...);
  };
  auto view = [&](tree as, tree value) {
    return computeBefore(position, as, build1(VIEW_CONVERT_EXPR, as, value));
  };
  left = view(type, left);
  right = view(type, right);
  tree mask =
      build_vector_from_val(type, build_int_cstu(TREE_TYPE(type), UINT32_MAX));
  tree low = compute(BIT_AND_EXPR, left, mask);
  tree high = compute(BIT_XOR_EXPR, left, low);
  high = compute(MULT_EXPR, high, compute(BIT_AND_EXPR, right, mask));
  return view(given, compute(PLUS_EXPR, compute(MULT_EXPR, low, right), high));
}

} // namespace

unsigned splitWideProducts(function *body) {
  for (gimple *statement : statementsOf(body)) {
    tree result = gimple_get_lhs(statement);
    if (!isWideVector(result))
      continue;
    gimple *replacement = nullptr;
    if (is_gimple_assign(statement) &&
        gimple_assign_rhs_code(statement) == MULT_EXPR) {
      replacement = gimple_build_assign(
          result, multiplyBefore(statement, gimple_assign_rhs1(statement),
                                 gimple_assign_rhs2(statement)));
    } else if (gimple_call_internal_p(statement, IFN_COND_MUL)) {
      auto argument = [&](unsigned index) {
        return gimple_call_arg(statement, index);
      };
      replacement = gimple_build_assign(
          result, VEC_COND_EXPR, argument(0),
          multiplyBefore(statement, argument(1), argument(2)), argument(3));
    }
    if (replacement) {
      gimple_stmt_iterator at = gsi_for_stmt(statement);
      gsi_replace(&at, replacement, /*update_eh_info=*/false);
    }
  }
  return 0;
}

} // namespace warpstack::gcc
