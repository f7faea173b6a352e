// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// GCC 12 gives each lane of a simd loop a copy of the variables that a clause
// names. It leaves those declared in the loop's body, and its own temporaries,
// in the warp's frame, where the lanes overwrite each other's.
//
// Each such loop comes in two versions, and GOMP_USE_SIMT chooses. This pass
// adds those variables to the list that GOMP_SIMT_ENTER carries, as the inliner
// does with a callee's. The copy of a structure that is passed by value is made
// too late for that, so a loop with one gets the version that uses one lane.
#include "gcc-plugin/Passes.h"

#include "gcc-plugin/Gcc.h"

namespace warpstack::gcc {
namespace {

constexpr char PrivateAttribute[] = "omp simt private";

struct Region {
  gcall *enter = nullptr;
  std::set<gimple *> statements;
};

/// Ends at the exit that matches the region's allocation.
Region findRegion(gcall *enter) {
  Region region = {enter, {}};
  std::set<basic_block> seen = {gimple_bb(enter)};
  std::vector<std::pair<basic_block, int>> work = {{gimple_bb(enter), 0}};
  while (!work.empty()) {
    auto [block, depth] = work.back();
    work.pop_back();
    bool ended = false;
    for (gimple *statement : statementsOf(block)) {
      if (ended || (depth == 0 && statement != enter))
        continue;
      region.statements.insert(statement);
      depth += gimple_call_internal_p(statement, IFN_GOMP_SIMT_ENTER);
      depth -= gimple_call_internal_p(statement, IFN_GOMP_SIMT_EXIT);
      ended = depth == 0;
    }
    edge way = nullptr;
    edge_iterator position;
    FOR_EACH_EDGE(way, position, block->succs) {
      if (!ended && way->dest->index != EXIT_BLOCK &&
          seen.insert(way->dest).second)
        work.emplace_back(way->dest, depth);
    }
  }
  return region;
}

/// The nearest choice above the region. It is gone if it has been made.
gimple *findChoice(const Region &region) {
  basic_block block = gimple_bb(region.enter);
  while ((block = get_immediate_dominator(CDI_DOMINATORS, block)) &&
         block->index != ENTRY_BLOCK) {
    auto *test = safe_dyn_cast<gcond *>(last_stmt(block));
    tree value = test ? gimple_cond_lhs(test) : NULL_TREE;
    if (value && TREE_CODE(value) == SSA_NAME &&
        gimple_call_internal_p(SSA_NAME_DEF_STMT(value), IFN_GOMP_USE_SIMT))
      return SSA_NAME_DEF_STMT(value);
  }
  return nullptr;
}

std::vector<Region> findRegions(function *body) {
  std::vector<Region> regions;
  for (gimple *statement : statementsOf(body))
    if (gimple_call_internal_p(statement, IFN_GOMP_SIMT_ENTER))
      regions.push_back(findRegion(as_a<gcall *>(statement)));
  return regions;
}

bool passesStructure(const gimple *statement) {
  if (!is_gimple_call(statement) || gimple_call_internal_p(statement))
    return false;
  auto inMemory = [](tree type) {
    return AGGREGATE_TYPE_P(type) || TREE_CODE(type) == COMPLEX_TYPE;
  };
  for (unsigned index = 0; index < gimple_call_num_args(statement); ++index)
    if (inMemory(TREE_TYPE(gimple_call_arg(statement, index))))
      return true;
  // A result also goes through a temporary, unless it is built in place.
  const auto *call = as_a<const gcall *>(statement);
  return inMemory(gimple_call_return_type(call)) &&
         !(gimple_call_lhs(call) &&
           gimple_call_return_slot_opt_p(const_cast<gcall *>(call)));
}

/// Removes the version of each loop that will not run, since the two share
/// GCC's temporaries.
void chooseVersions(const std::vector<Region> &regions) {
  calculate_dominance_info(CDI_DOMINATORS);
  std::map<gimple *, bool> useLanes;
  for (const Region &region : regions)
    if (gimple *choice = findChoice(region))
      useLanes.emplace(choice, true).first->second &=
          std::ranges::none_of(region.statements, passesStructure);
  for (auto [choice, lanes] : useLanes) {
    tree result = gimple_call_lhs(choice);
    replace_uses_by(result, build_int_cst(TREE_TYPE(result), lanes));
  }
  free_dominance_info(CDI_DOMINATORS);
  cleanup_tree_cfg(TODO_update_ssa);
}

struct Uses {
  std::vector<gimple *> accesses;
  /// Where its scope ends.
  std::vector<gimple *> clobbers;
};

struct ByDeclaration {
  bool operator()(tree one, tree other) const {
    return DECL_UID(one) < DECL_UID(other);
  }
};
using UseMap = std::map<tree, Uses, ByDeclaration>;

bool noteUse(gimple *statement, tree base, tree, void *uses) {
  base = get_base_address(base);
  if (base && VAR_P(base) && !is_global_var(base) &&
      !gimple_call_internal_p(statement, IFN_GOMP_SIMT_ENTER)) {
    Uses &ofVariable = (*static_cast<UseMap *>(uses))[base];
    (gimple_clobber_p(statement) ? ofVariable.clobbers : ofVariable.accesses)
        .push_back(statement);
  }
  return false;
}

UseMap findUses(function *body) {
  UseMap uses;
  for (gimple *statement : statementsOf(body))
    walk_stmt_load_store_addr_ops(statement, &uses, noteUse, noteUse, noteUse);
  // `ompdevlow` does not rewrite a PHI, so its variables must stay.
  basic_block block = nullptr;
  FOR_EACH_BB_FN(block, body) {
    for (auto at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
      walk_stmt_load_store_addr_ops(at.phi(), &uses, noteUse, noteUse, noteUse);
  }
  return uses;
}

bool isOnlyUsedIn(const Region &region, const Uses &uses) {
  return !uses.accesses.empty() &&
         std::ranges::all_of(uses.accesses, [&](gimple *access) {
           return region.statements.contains(access);
         });
}

/// Each version of a loop has its own copy of what the body declares, and both
/// use what is declared outside.
std::set<tree> findBodyVariables(function *body,
                                 const std::vector<Region> &regions) {
  std::set<tree> variables;
  for (const auto &[variable, uses] : findUses(body))
    for (const Region &region : regions)
      if (isOnlyUsedIn(region, uses))
        variables.insert(variable);
  return variables;
}

void removeClobbers(const Uses &uses) {
  for (gimple *clobber : uses.clobbers)
    removeStatement(clobber);
}

void addVariables(const Region &region, UseMap uses,
                  const std::set<tree> &bodyVariables) {
  auto_vec<tree> arguments;
  arguments.safe_push(gimple_call_arg(region.enter, 0));
  for (unsigned index = 1; index < gimple_call_num_args(region.enter);
       ++index) {
    // GCC lists a copy of each of the body's variables, and then never uses it.
    tree listed = gimple_call_arg(region.enter, index);
    if (TREE_CODE(listed) != ADDR_EXPR)
      continue;
    const Uses &use = uses[TREE_OPERAND(listed, 0)];
    if (use.accesses.empty())
      removeClobbers(use);
    else
      arguments.safe_push(listed);
  }
  for (const auto &[variable, use] : uses) {
    bool livesInside =
        DECL_ARTIFICIAL(variable) || bodyVariables.contains(variable);
    if (!livesInside || !isOnlyUsedIn(region, use) ||
        hasAttribute(variable, PrivateAttribute))
      continue;
    removeClobbers(use);
    DECL_ATTRIBUTES(variable) = tree_cons(get_identifier(PrivateAttribute),
                                          NULL_TREE, DECL_ATTRIBUTES(variable));
    TREE_ADDRESSABLE(variable) = true;
    arguments.safe_push(build_fold_addr_expr(variable));
  }

  gcall *enter = gimple_build_call_internal_vec(IFN_GOMP_SIMT_ENTER, arguments);
  gimple_call_set_lhs(enter, gimple_call_lhs(region.enter));
  gimple_move_vops(enter, region.enter);
  gimple_stmt_iterator at = gsi_for_stmt(region.enter);
  gsi_replace(&at, enter, false);
}

} // namespace

unsigned separateLaneVariables(function *body) {
  std::vector<Region> regions = findRegions(body);
  if (regions.empty())
    return 0;
  std::set<tree> bodyVariables = findBodyVariables(body, regions);
  chooseVersions(regions);
  for (const Region &region : findRegions(body))
    addVariables(region, findUses(body), bodyVariables);
  return TODO_update_ssa;
}

} // namespace warpstack::gcc
