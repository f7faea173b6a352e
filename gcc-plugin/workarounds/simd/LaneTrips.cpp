// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/workarounds/simd/LaneTrips.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

/// The statements that use the value, or a result of those that `follow` takes.
template <typename Predicate>
std::set<gimple *> findUsers(tree value, Predicate follow) {
  std::set<gimple *> users;
  for (std::vector<tree> work = {value}; !work.empty();) {
    tree name = work.back();
    work.pop_back();
    if (!name || TREE_CODE(name) != SSA_NAME)
      continue;
    use_operand_p use = nullptr;
    imm_use_iterator position;
    FOR_EACH_IMM_USE_FAST(use, position, name) {
      gimple *user = USE_STMT(use);
      if (!is_gimple_debug(user) && users.insert(user).second && follow(user))
        work.push_back(is_a<gphi *>(user) ? gimple_phi_result(user)
                                          : gimple_get_lhs(user));
    }
  }
  return users;
}

/// The blocks that lead back to `header`. Empty unless it starts a loop.
std::set<basic_block> findCycle(basic_block header) {
  std::set<basic_block> blocks;
  for (std::vector<basic_block> work = {header}; !work.empty();) {
    basic_block block = work.back();
    work.pop_back();
    edge way = nullptr;
    edge_iterator position;
    FOR_EACH_EDGE(way, position, block->preds) {
      if (dominated_by_p(CDI_DOMINATORS, way->src, header) &&
          blocks.insert(way->src).second)
        work.push_back(way->src);
    }
  }
  return blocks;
}

/// A lane stops up to 31 steps beyond the loop's end.
bool mayWrap(gphi *counter) {
  tree value = gimple_phi_result(counter);
  tree type = TREE_TYPE(value);
  if (POINTER_TYPE_P(type))
    return false;
  if (TYPE_PRECISION(type) < TYPE_PRECISION(integer_type_node))
    return true;
  if (!TYPE_UNSIGNED(type))
    return false;
  gcond *test = testEnding(gimple_bb(counter));
  if (!test)
    return true;
  tree_code code = gimple_cond_code(test);
  if (gimple_cond_rhs(test) == value)
    code = swap_tree_comparison(code);
  else if (gimple_cond_lhs(test) != value)
    return true;
  bool countsUp = code == LT_EXPR || code == LE_EXPR;
  return !countsUp;
}

/// A private variable has no value before the first trip.
bool startsUndefined(gphi *phi, const std::set<basic_block> &cycle) {
  for (unsigned index = 0; index < gimple_phi_num_args(phi); ++index) {
    tree value = gimple_phi_arg_def(phi, index);
    if (!cycle.contains(gimple_phi_arg_edge(phi, index)->src) &&
        (TREE_CODE(value) != SSA_NAME || !SSA_NAME_IS_DEFAULT_DEF(value) ||
         !VAR_P(SSA_NAME_VAR(value))))
      return false;
  }
  return true;
}

/// Whether a trip reads what the one before it left, other than to reduce it.
bool linksTrips(gphi *phi, const std::set<basic_block> &cycle) {
  tree value = gimple_phi_result(phi);
  if (virtual_operand_p(value) || startsUndefined(phi, cycle))
    return false;
  auto isInside = [&](gimple *user) { return cycle.contains(gimple_bb(user)); };
  auto isPhi = [](gimple *user) { return is_a<gphi *>(user); };
  bool isRead = std::ranges::any_of(findUsers(value, isPhi), [&](gimple *user) {
    return isInside(user) && !isPhi(user);
  });
  auto comesAfter = [&](gimple *user) {
    return !isInside(user) && (isPhi(user) || is_gimple_assign(user));
  };
  return isRead &&
         std::ranges::none_of(findUsers(value, comesAfter), [](gimple *user) {
           return gimple_call_internal_p(user, IFN_GOMP_SIMT_XCHG_BFLY);
         });
}

} // namespace

gphi *findCounter(const SimdLoop &loop) {
  for (gimple *statement : loop.statements)
    if (gimple_call_internal_p(statement, IFN_GOMP_SIMT_LANE))
      for (gimple *user :
           findUsers(gimple_call_lhs(statement), is_gimple_assign))
        if (is_a<gphi *>(user) && !findCycle(gimple_bb(user)).empty())
          return as_a<gphi *>(user);
  return nullptr;
}

bool dividesItsTrips(const SimdLoop &loop) {
  gphi *counter = findCounter(loop);
  if (!counter || mayWrap(counter))
    return false;
  basic_block header = gimple_bb(counter);
  std::set<basic_block> cycle = findCycle(header);
  for (auto at = gsi_start_phis(header); !gsi_end_p(at); gsi_next(&at))
    if (at.phi() != counter && linksTrips(at.phi(), cycle))
      return false;
  return true;
}

} // namespace warpstack::gcc
