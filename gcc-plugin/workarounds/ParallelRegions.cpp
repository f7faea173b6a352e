// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Two faults of libgomp 12 that a parallel region must be kept from as it
// starts.
#include "gcc-plugin/workarounds/Passes.h"

#include "gcc-plugin/core/StandIns.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

/// The argument of each GOMP_parallel function that asks for threads.
constexpr unsigned ThreadsArgument = 2;

std::vector<gimple *> findRegions(function *body) {
  std::vector<gimple *> starts = statementsOf(body);
  std::erase_if(starts, [](gimple *statement) {
    return !externalCalleeName(statement).starts_with("GOMP_parallel") ||
           gimple_call_num_args(statement) <= ThreadsArgument;
  });
  return starts;
}

gcall *callBefore(gimple *position, const char *name, tree result) {
  tree callee =
      build_fn_decl(name, build_function_type_list(result, NULL_TREE));
  gcall *call = gimple_build_call(callee, 0);
  insertBefore(position, call);
  return call;
}

} // namespace

// Inside a region of one thread, libgomp gives another region the whole team.
// At its end the first thread waits at a barrier that the others never come to.
//
//   threads = omp_get_level() ? 1 : threads;
unsigned serializeNestedRegions(function *body) {
  if (hasAttribute(body->decl, "omp target entrypoint"))
    return 0;
  std::vector<gimple *> regions = findRegions(body);
  for (gimple *region : regions) {
    tree level = make_ssa_name(integer_type_node);
    gimple_call_set_lhs(callBefore(region, "omp_get_level", integer_type_node),
                        level);
    tree isNested = computeBefore(region, boolean_type_node, NE_EXPR, level,
                                  integer_zero_node);
    tree threads = gimple_call_arg(region, ThreadsArgument);
    gimple_call_set_arg(
        region, ThreadsArgument,
        computeBefore(region, TREE_TYPE(threads), COND_EXPR, isNested,
                      build_one_cst(TREE_TYPE(threads)), threads));
    update_stmt(region);
  }
  return regions.empty() ? 0 : finishChangingCalls(body);
}

bool hasOrderedLoops() {
  cgraph_node *node = nullptr;
  FOR_EACH_FUNCTION(node) {
    std::string name = assemblerName(node->decl);
    if (name.starts_with("GOMP_loop") && name.find("_ordered") != name.npos)
      return true;
  }
  return false;
}

// On amdgcn an ordered loop takes 4 bytes a thread from the team's arena. After
// an odd number, the next team's record is misaligned for its atomic
// operations.
unsigned alignTeamArena(function *body) {
  std::vector<gimple *> regions = findRegions(body);
  for (gimple *region : regions)
    callBefore(region, AlignArenaSymbol, void_type_node);
  return regions.empty() ? 0 : finishChangingCalls(body);
}

} // namespace warpstack::gcc
