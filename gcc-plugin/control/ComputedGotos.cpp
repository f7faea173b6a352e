// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/control/ComputedGotos.h"

#include "gcc-plugin/core/Operands.h"

namespace warpstack::gcc {
namespace {

/// Zero would be a null pointer.
unsigned numberOf(tree label) {
  static std::map<unsigned, unsigned> numbers;
  return numbers.try_emplace(DECL_UID(label), numbers.size() + 1).first->second;
}

tree asNumber(tree declaration) {
  return TREE_CODE(declaration) == LABEL_DECL
             ? build_int_cst(size_type_node, numberOf(declaration))
             : NULL_TREE;
}

/// Those of its labels whose address is taken.
std::vector<tree> labelsOf(basic_block block) {
  std::vector<tree> labels;
  for (auto at = gsi_start_bb(block);
       !gsi_end_p(at) && is_a<glabel *>(gsi_stmt(at)); gsi_next(&at))
    if (tree label = gimple_label_label(as_a<glabel *>(gsi_stmt(at)));
        FORCED_LABEL(label))
      labels.push_back(label);
  return labels;
}

void makeSwitch(gimple *jump) {
  std::map<unsigned, tree> targets;
  for (edge way : gimple_bb(jump)->succs) {
    way->flags &= ~EDGE_ABNORMAL;
    for (tree label : labelsOf(way->dest))
      targets[numberOf(label)] = gimple_block_label(way->dest);
  }
  if (targets.empty())
    return replaceWithAbort(jump);
  auto_vec<tree> cases;
  for (auto [number, label] : targets)
    cases.safe_push(build_case_label(build_int_cst(size_type_node, number),
                                     NULL_TREE, label));
  tree number =
      computeBefore(jump, size_type_node, NOP_EXPR, gimple_goto_dest(jump));
  gimple_stmt_iterator at = gsi_for_stmt(jump);
  gsi_replace(&at,
              gimple_build_switch(number,
                                  build_case_label(NULL_TREE, NULL_TREE,
                                                   targets.begin()->second),
                                  cases),
              /*update_eh_info=*/false);
}

} // namespace

void numberLabelsInVariables() {
  varpool_node *node = nullptr;
  FOR_EACH_DEFINED_VARIABLE(node) {
    if (!node->alias && decl_function_context(node->decl) &&
        node->get_constructor())
      replaceAddresses(DECL_INITIAL(node->decl), asNumber);
  }
}

unsigned lowerComputedGotos(function *body) {
  // GCC refuses those itself.
  if (body->has_nonlocal_label)
    return 0;
  std::vector<tree> labels;
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, body) {
    std::ranges::copy(labelsOf(block), std::back_inserter(labels));
  }
  if (labels.empty())
    return 0;

  forEachOperand(body, [](tree &operand) {
    if (TREE_CODE(operand) == ADDR_EXPR &&
        TREE_CODE(TREE_OPERAND(operand, 0)) == LABEL_DECL)
      replaceAddresses(operand, asNumber);
  });
  for (gimple *statement : statementsOf(body)) {
    if (computed_goto_p(statement))
      makeSwitch(statement);
    else if (auto *assignment = dyn_cast<gassign *>(statement);
             assignment && gimple_assign_rhs_code(assignment) == ADDR_EXPR)
      gimple_assign_set_rhs_code(assignment,
                                 TREE_CODE(gimple_assign_rhs1(assignment)));
  }
  for (tree label : labels)
    FORCED_LABEL(label) = false;
  return finishChangingEdges(body);
}

} // namespace warpstack::gcc
