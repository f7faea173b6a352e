// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Walks over the operands of a function and of an initializer.
#pragma once

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {

/// Calls `visit` on the place of each operand and of each of its parts.
template <typename Visit>
void forEachOperand(function *body, Visit visit) {
  auto walk = [&](tree *operand) {
    walk_tree(
        operand,
        [](tree *part, int *, void *data) -> tree {
          (*static_cast<Visit *>(data))(*part);
          return NULL_TREE;
        },
        &visit, nullptr);
  };
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, body) {
    for (auto at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
      for (unsigned index = 0; index < gimple_phi_num_args(at.phi()); ++index)
        walk(gimple_phi_arg_def_ptr(at.phi(), index));
    for (gimple *statement : statementsOf(block))
      for (unsigned index = 0; index < gimple_num_ops(statement); ++index)
        walk(gimple_op_ptr(statement, index));
  }
}

/// Puts what `replace` gives, unless that is null, in the place of the address
/// of each declaration in an initializer. Returns whether there was any.
template <typename Replace>
bool replaceAddresses(tree &value, Replace replace) {
  bool changed = false;
  if (TREE_CODE(value) == CONSTRUCTOR) {
    for (unsigned index = 0; index < CONSTRUCTOR_NELTS(value); ++index)
      changed |=
          replaceAddresses(CONSTRUCTOR_ELT(value, index)->value, replace);
  } else if (TREE_CODE(value) == ADDR_EXPR) {
    tree base = get_base_address(TREE_OPERAND(value, 0));
    if (base && TREE_CODE(base) == MEM_REF &&
        TREE_CODE(TREE_OPERAND(base, 0)) == ADDR_EXPR)
      base = TREE_OPERAND(TREE_OPERAND(base, 0), 0);
    tree other = base && DECL_P(base) ? replace(base) : NULL_TREE;
    changed = other;
    if (other)
      value = fold_convert(TREE_TYPE(value), other);
  } else if (EXPR_P(value)) {
    for (int index = 0; index < TREE_OPERAND_LENGTH(value); ++index)
      changed |= TREE_OPERAND(value, index) &&
                 replaceAddresses(TREE_OPERAND(value, index), replace);
    if (changed)
      value = fold(value);
  }
  return changed;
}

} // namespace warpstack::gcc
