// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/workarounds/simd/LaneChoice.h"

#include "gcc-plugin/workarounds/simd/LaneTrips.h"
#include "gcc-plugin/workarounds/simd/WholeWarp.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

bool isChoice(const gimple *statement) {
  return gimple_call_internal_p(statement, IFN_GOMP_USE_SIMT);
}

/// The nearest choice above the loop. It is gone if it has been made.
gimple *findChoice(const SimdLoop &loop) {
  basic_block block = gimple_bb(loop.enter);
  while ((block = get_immediate_dominator(CDI_DOMINATORS, block)) &&
         block->index != ENTRY_BLOCK) {
    gcond *test = testEnding(block);
    tree value = test ? gimple_cond_lhs(test) : NULL_TREE;
    if (value && TREE_CODE(value) == SSA_NAME &&
        isChoice(SSA_NAME_DEF_STMT(value)))
      return SSA_NAME_DEF_STMT(value);
  }
  return nullptr;
}

/// Vectors and 128-bit integers may be kept, or passed to libgcc, in memory.
bool isTooWide(tree value) {
  tree type = TREE_TYPE(value);
  if (TREE_CODE(type) == COMPLEX_TYPE)
    type = TREE_TYPE(type);
  return VECTOR_TYPE_P(type) ||
         (INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) > 64);
}

/// Whether the back end may use the frame for it in a way that no pass can see.
bool needsHiddenTemporary(const gimple *statement) {
  bool isCall = is_gimple_call(statement);
  if (!isCall && !is_gimple_assign(statement))
    return false;
  for (unsigned index = 0; index < gimple_num_ops(statement); ++index)
    if (tree operand = gimple_op(statement, index);
        operand && isTooWide(operand))
      return true;
  if (gimple_call_internal_p(statement, IFN_ATOMIC_COMPARE_EXCHANGE)) {
    // The low byte is the size. PTX has no exchange of fewer than 4 bytes.
    return (tree_to_uhwi(gimple_call_arg(statement, 3)) & 0xff) < 4;
  }
  for (unsigned index = 0; isCall && index < gimple_call_num_args(statement);
       ++index)
    if (AGGREGATE_TYPE_P(TREE_TYPE(gimple_call_arg(statement, index))))
      return true;
  return false;
}

bool canUseLanes(const SimdLoop &loop) {
  return std::ranges::none_of(loop.statements, needsHiddenTemporary) &&
         std::ranges::none_of(loop.statements, needsWholeWarp) &&
         dividesItsTrips(loop);
}

void replaceResult(gimple *call, int value) {
  if (tree result = gimple_call_lhs(call))
    replace_uses_by(result, build_int_cst(TREE_TYPE(result), value));
}

/// An `ordered` block gives each lane a turn, even where there is only one.
void takeOneTurn(function *body) {
  std::set<gimple *> inLanes;
  for (SimdLoop &loop : findSimdLoops(body, LaneRecord::Listed))
    inLanes.merge(loop.statements);
  for (gimple *statement : statementsOf(body))
    if (gimple_call_internal_p(statement, IFN_GOMP_SIMT_LANE) &&
        !inLanes.contains(statement))
      replaceResult(statement, 0);
}

} // namespace

// A choice with no loop is one where GCC has itself given up the lanes. That
// version would still exchange values between them.
void chooseLoopVersions(function *body, bool alwaysUseLanes) {
  calculate_dominance_info(CDI_DOMINATORS);
  std::map<gimple *, bool> useLanes;
  for (const SimdLoop &loop : findSimdLoops(body, LaneRecord::Listed))
    useLanes.emplace(findChoice(loop), true).first->second &=
        alwaysUseLanes || canUseLanes(loop);
  for (gimple *statement : statementsOf(body))
    if (isChoice(statement))
      replaceResult(statement, useLanes[statement]);
  free_dominance_info(CDI_DOMINATORS);
  cleanup_tree_cfg(TODO_update_ssa);
  takeOneTurn(body);
}

} // namespace warpstack::gcc
