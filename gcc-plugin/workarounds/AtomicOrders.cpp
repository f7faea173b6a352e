// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// On amdgcn GCC's releases do not wait for earlier stores, and on gfx942 they
// reach only the workgroup. So another team may see a flag before its data.
// Each release gets a fence before it, and each acquire one after it.
#include "gcc-plugin/workarounds/Passes.h"

#include "entry-abi/GcnFence.h"
#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

struct Order {
  bool acquires = false, releases = false;
};

Order orderOfModel(tree model) {
  if (!tree_fits_uhwi_p(model))
    return {true, true};
  memmodel base = memmodel_base(tree_to_uhwi(model));
  return {base != MEMMODEL_RELAXED && base != MEMMODEL_RELEASE,
          base >= MEMMODEL_RELEASE};
}

Order orderOf(gimple *call) {
  auto fromEnd = [&](unsigned place) {
    return orderOfModel(
        gimple_call_arg(call, gimple_call_num_args(call) - place));
  };
  auto ofExchange = [&] {
    return Order{fromEnd(1).acquires || fromEnd(2).acquires,
                 fromEnd(2).releases};
  };
  if (gimple_call_internal_p(call, IFN_ATOMIC_COMPARE_EXCHANGE))
    return ofExchange();
  if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL))
    return {};

  tree callee = gimple_call_fndecl(call);
  // A reduction of several variables takes this lock, in every team.
  if (fndecl_built_in_p(callee, BUILT_IN_GOMP_ATOMIC_START))
    return {.acquires = true};
  if (fndecl_built_in_p(callee, BUILT_IN_GOMP_ATOMIC_END))
    return {.releases = true};
  std::string_view name = IDENTIFIER_POINTER(DECL_NAME(callee));
  if (name.starts_with("__sync_"))
    return {true, true};
  if (name.starts_with("__atomic_compare_exchange"))
    return ofExchange();
  if (!name.starts_with("__atomic_") || name.ends_with("_lock_free") ||
      name == "__atomic_signal_fence" || name == "__atomic_feraiseexcept")
    return {};
  return fromEnd(1);
}

gimple *makeFence(location_t place) {
  vec<tree, va_gc> *clobbers = nullptr;
  vec_safe_push(
      clobbers,
      build_tree_list(NULL_TREE, build_string(sizeof "memory", "memory")));
  gasm *fence = gimple_build_asm_vec(WARPSTACK_GCN_DEVICE_FENCE, nullptr,
                                     nullptr, clobbers, nullptr);
  gimple_asm_set_volatile(fence, true);
  gimple_set_location(fence, place);
  return fence;
}

} // namespace

unsigned fenceOrderedAtomics(function *body) {
  bool hasAdded = false;
  for (gimple *statement : statementsOf(body)) {
    Order order = is_gimple_call(statement) ? orderOf(statement) : Order{};
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    location_t place = gimple_location(statement);
    if (order.releases)
      gsi_insert_before(&at, makeFence(place), GSI_SAME_STMT);
    if (order.acquires && stmt_ends_bb_p(statement))
      gsi_insert_on_edge_immediate(
          find_fallthru_edge(gimple_bb(statement)->succs), makeFence(place));
    else if (order.acquires)
      gsi_insert_after(&at, makeFence(place), GSI_SAME_STMT);
    hasAdded |= order.acquires || order.releases;
  }
  if (!hasAdded)
    return 0;
  mark_virtual_operands_for_renaming(body);
  return TODO_update_ssa_only_virtuals;
}

} // namespace warpstack::gcc
