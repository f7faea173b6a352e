// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// GCC 12 gives each lane of a simd loop a copy of the variables that a clause
// names. It leaves those declared in the loop's body, and its own temporaries,
// in the warp's frame, where the lanes overwrite each other's.
//
// Each such loop comes in two versions, and GOMP_USE_SIMT chooses. This pass
// adds those variables to the list that GOMP_SIMT_ENTER carries, as the inliner
// does with a callee's. LaneTemporaries.cpp sees to most of those that come
// later. A loop that may need any other gets the version that uses one lane.
#include "gcc-plugin/LaneAddresses.h"
#include "gcc-plugin/Passes.h"
#include "gcc-plugin/SimdLoops.h"

#include "gcc-plugin/Gcc.h"

namespace warpstack::gcc {
namespace {

constexpr char PrivateAttribute[] = "omp simt private";

/// The nearest choice above the loop. It is gone if it has been made.
gimple *findChoice(const SimdLoop &loop) {
  basic_block block = gimple_bb(loop.enter);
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

/// Removes the version of each loop that will not run, since the two share
/// GCC's temporaries.
void chooseVersions(const std::vector<SimdLoop> &loops) {
  calculate_dominance_info(CDI_DOMINATORS);
  std::map<gimple *, bool> useLanes;
  for (const SimdLoop &loop : loops)
    if (gimple *choice = findChoice(loop))
      useLanes.emplace(choice, true).first->second &=
          std::ranges::none_of(loop.statements, needsHiddenTemporary);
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
  return uses;
}

bool isOnlyUsedIn(const SimdLoop &loop, const Uses &uses) {
  return !uses.accesses.empty() &&
         std::ranges::all_of(uses.accesses, [&](gimple *access) {
           return loop.statements.contains(access);
         });
}

/// Each version of a loop has its own copy of what the body declares, and both
/// use what is declared outside.
std::set<tree> findBodyVariables(function *body,
                                 const std::vector<SimdLoop> &loops) {
  std::set<tree> variables;
  for (const auto &[variable, uses] : findUses(body))
    for (const SimdLoop &loop : loops)
      if (isOnlyUsedIn(loop, uses))
        variables.insert(variable);
  return variables;
}

/// `ompdevlow` would remove them, but crashes on one that ends its block.
void removeClobbers(const Uses &uses) {
  for (gimple *clobber : uses.clobbers)
    removeStatement(clobber);
}

void addVariables(const SimdLoop &loop, UseMap uses,
                  const std::set<tree> &bodyVariables) {
  auto_vec<tree> arguments;
  arguments.safe_push(gimple_call_arg(loop.enter, 0));
  for (unsigned index = 1; index < gimple_call_num_args(loop.enter); ++index) {
    // GCC lists a copy of each of the body's variables, and then never uses it.
    tree listed = gimple_call_arg(loop.enter, index);
    if (TREE_CODE(listed) != ADDR_EXPR)
      continue;
    const Uses &use = uses[TREE_OPERAND(listed, 0)];
    removeClobbers(use);
    if (!use.accesses.empty())
      arguments.safe_push(listed);
  }
  for (const auto &[variable, use] : uses) {
    bool livesInside =
        DECL_ARTIFICIAL(variable) || bodyVariables.contains(variable);
    if (!livesInside || !isOnlyUsedIn(loop, use) ||
        hasAttribute(variable, PrivateAttribute))
      continue;
    removeClobbers(use);
    addAttribute(variable, PrivateAttribute);
    TREE_ADDRESSABLE(variable) = true;
    arguments.safe_push(build_fold_addr_expr(variable));
  }

  gcall *enter = gimple_build_call_internal_vec(IFN_GOMP_SIMT_ENTER, arguments);
  gimple_call_set_lhs(enter, gimple_call_lhs(loop.enter));
  gimple_move_vops(enter, loop.enter);
  gimple_stmt_iterator at = gsi_for_stmt(loop.enter);
  gsi_replace(&at, enter, false);
}

} // namespace

unsigned separateLaneVariables(function *body) {
  auto findLoops = [&] { return findSimdLoops(body, LaneRecord::Listed); };
  if (findLoops().empty())
    return 0;
  exposeAddresses(body);
  std::vector<SimdLoop> loops = findLoops();
  std::set<tree> bodyVariables = findBodyVariables(body, loops);
  chooseVersions(loops);
  // Removing a version may have put addresses back.
  exposeAddresses(body);
  for (const SimdLoop &loop : findLoops())
    addVariables(loop, findUses(body), bodyVariables);
  return TODO_update_ssa;
}

} // namespace warpstack::gcc
