// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// GCC already has the ways back to each setjmp, as abnormal edges from each
// call to a dispatcher and from that to the setjmp. They become ordinary edges.
#include "gcc-plugin/control/Jumps.h"

#include "entry-abi/Jumps.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

/// Clones inherit it.
constexpr char JumpingAttribute[] = "warpstack jumps";

bool hasJumps = false, pointersMayJump = false;

template <size_t Count>
bool isAmong(const char *const (&names)[Count], const std::string &name) {
  return std::ranges::count(names, name) != 0;
}

/// No jump may leave a kernel or a region.
bool isOutermost(tree function) {
  return hasAttribute(function, "omp target entrypoint") ||
         assemblerName(function).find("_omp_fn") != std::string::npos;
}

bool mayJump(const gimple *statement) {
  if (!is_gimple_call(statement) || gimple_call_internal_p(statement))
    return false;
  tree callee = gimple_call_fndecl(statement);
  return callee ? hasAttribute(callee, JumpingAttribute) ||
                      isAmong(abi::LongJumpNames, externalCalleeName(statement))
                : pointersMayJump;
}

template <typename... Parameters>
tree declare(const char *name, tree result, Parameters... parameters) {
  if (cgraph_node *known = cgraph_node::get_for_asmname(get_identifier(name)))
    return known->decl;
  return build_fn_decl(
      name, build_function_type_list(result, parameters..., NULL_TREE));
}

void append(basic_block block, gimple *statement) {
  gimple_stmt_iterator end = gsi_last_bb(block);
  gsi_insert_after(&end, statement, GSI_NEW_STMT);
}

edge findAbnormalEdge(basic_block block) {
  for (edge way : block->succs)
    if (way->flags & EDGE_ABNORMAL)
      return way;
  return nullptr;
}

class FunctionLowering {
public:
  explicit FunctionLowering(function *body) : body(body) {}

  void run() {
    free_dominance_info(CDI_DOMINATORS);
    std::vector<gimple *> statements = statementsOf(body);
    basic_block entry =
        split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(body)));
    gcall *location =
        gimple_build_call(declare(abi::ErrnoLocationSymbol, ptr_type_node), 0);
    errnoAddress = make_ssa_name(gimple_call_return_type(location));
    gimple_call_set_lhs(location, errnoAddress);
    append(entry, location);

    for (gimple *statement : statements)
      if (isAmong(abi::SetJumpNames, externalCalleeName(statement)))
        replaceSetJump(statement, entry);
    for (gimple *statement : statements)
      if (gimple_bb(statement) && mayJump(statement))
        checkAfter(statement);
    for (gimple *statement : statements)
      if (gimple_bb(statement) &&
          gimple_call_internal_p(statement, IFN_ABNORMAL_DISPATCHER))
        dispatch(statement);
    if (cgraph_node::get(body->decl)->address_taken && !isOutermost(body->decl))
      leaveFrom(testOn(single_succ_edge(entry)), EDGE_TRUE_VALUE);
    body->calls_setjmp = false;
  }

private:
  tree site() const {
    return build4(ARRAY_REF, integer_type_node, landing, integer_zero_node,
                  NULL_TREE, NULL_TREE);
  }

  static void replaceCall(gimple *old, gcall *call) {
    gimple_call_set_lhs(call, gimple_call_lhs(old));
    gimple_move_vops(call, old);
    gimple_stmt_iterator at = gsi_for_stmt(old);
    gsi_replace(&at, call, /*update_eh_info=*/false);
  }

  void replaceSetJump(gimple *call, basic_block entry) {
    if (!landing) {
      landing = create_tmp_var(
          build_array_type_nelts(integer_type_node,
                                 sizeof(abi::JumpLanding) / sizeof(int32_t)),
          "landing");
      TREE_ADDRESSABLE(landing) = true;
      append(entry, gimple_build_assign(site(), integer_zero_node));
    }
    tree number = build_int_cst(integer_type_node, ++siteCount);
    sites[gimple_bb(call)] = number;
    replaceCall(call,
                gimple_build_call(declare(abi::LandJumpSymbol,
                                          integer_type_node, ptr_type_node,
                                          ptr_type_node, integer_type_node),
                                  3, gimple_call_arg(call, 0),
                                  build_fold_addr_expr(landing), number));
  }

  /// Ends the block with a test of what is in memory.
  static void branchOn(basic_block block, tree memory, tree value) {
    tree loaded = make_ssa_name(integer_type_node);
    append(block, gimple_build_assign(loaded, memory));
    append(block,
           gimple_build_cond(EQ_EXPR, loaded, value, NULL_TREE, NULL_TREE));
  }

  /// A new block on the edge, which lacks only the edge for a jump.
  basic_block testOn(edge way) const {
    basic_block test = split_edge(way);
    tree error = build2(MEM_REF, integer_type_node, errnoAddress,
                        build_int_cst(ptr_type_node, 0));
    TREE_THIS_VOLATILE(error) = true;
    branchOn(test, error, build_int_cst(integer_type_node, abi::JumpingErrno));
    single_succ_edge(test)->flags = EDGE_FALSE_VALUE;
    single_succ_edge(test)->probability = profile_probability::very_likely();
    return test;
  }

  /// A new block that follows this one, and leads nowhere yet.
  basic_block extend(basic_block block, int flags) const {
    edge way = make_edge(block, EXIT_BLOCK_PTR_FOR_FN(body), flags);
    way->probability = flags == EDGE_TRUE_VALUE
                           ? profile_probability::very_unlikely()
                           : profile_probability::even();
    basic_block next = split_edge(way);
    remove_edge(single_succ_edge(next));
    return next;
  }

  void leaveFrom(basic_block block, int flags) const {
    basic_block last = extend(block, flags);
    if (isOutermost(body->decl))
      return append(last, buildCall(BUILT_IN_ABORT));
    append(last, gimple_build_return(NULL_TREE));
    make_single_succ_edge(last, EXIT_BLOCK_PTR_FOR_FN(body), 0);
  }

  /// The edge keeps the values that it brings to the block's PHIs.
  static void moveEdge(edge way, basic_block from, int flags) {
    redirect_edge_pred(way, from);
    way->flags = flags;
    way->probability = profile_probability::very_unlikely();
  }

  void checkAfter(gimple *call) {
    if (isAmong(abi::LongJumpNames, externalCalleeName(call))) {
      gcall *start = gimple_build_call(
          declare(abi::StartJumpSymbol, void_type_node, ptr_type_node,
                  integer_type_node),
          2, gimple_call_arg(call, 0), gimple_call_arg(call, 1));
      replaceCall(std::exchange(call, start), start);
    }
    basic_block block = gimple_bb(call);
    bool isLast = call == gsi_stmt(gsi_last_nondebug_bb(block));
    edge back = isLast ? findAbnormalEdge(block) : nullptr;
    edge onward =
        isLast ? find_fallthru_edge(block->succs) : split_block(block, call);
    // The type of a `noreturn` function's address says so too.
    gimple_call_set_fntype(
        as_a<gcall *>(call),
        build_qualified_type(gimple_call_fntype(call), TYPE_UNQUALIFIED));
    gimple_call_set_ctrl_altering(call, false);
    if (back && onward)
      moveEdge(back, testOn(onward), EDGE_TRUE_VALUE);
    else if (back)
      moveEdge(back, block, EDGE_FALLTHRU);
    else if (onward)
      leaveFrom(testOn(onward), EDGE_TRUE_VALUE);
    else
      leaveFrom(block, EDGE_FALLTHRU);
  }

  void dispatch(gimple *dispatcher) {
    basic_block block = gimple_bb(dispatcher);
    removeStatement(dispatcher);
    // The edges that are still abnormal are from calls that cannot jump.
    for (edge way : std::vector<edge>(begin(block->preds), end(block->preds)))
      if (way->flags & EDGE_ABNORMAL)
        remove_edge(way);
    std::vector<edge> ways(begin(block->succs), end(block->succs));
    block = extend(block, EDGE_FALLTHRU);
    for (edge way : ways) {
      if (!sites.contains(way->dest)) {
        remove_edge(way);
        continue;
      }
      branchOn(block, site(), sites[way->dest]);
      moveEdge(way, block, EDGE_TRUE_VALUE);
      block = extend(block, EDGE_FALSE_VALUE);
    }
    leaveFrom(block, EDGE_FALLTHRU);
  }

  function *body;
  tree errnoAddress = NULL_TREE;
  tree landing = NULL_TREE;
  int siteCount = 0;
  std::map<basic_block, tree> sites;
};

} // namespace

void markJumpingFunctions() {
  std::vector<cgraph_node *> pending;
  auto mark = [&](cgraph_node *function) {
    if (hasAttribute(function->decl, JumpingAttribute))
      return;
    addAttribute(function->decl, JumpingAttribute);
    pending.push_back(function);
  };
  cgraph_node *node = nullptr;
  FOR_EACH_FUNCTION(node) {
    if (!isDefinedHere(*node) &&
        isAmong(abi::LongJumpNames, assemblerName(node->decl)))
      mark(node);
  }
  hasJumps = !pending.empty();
  while (!pending.empty()) {
    cgraph_node *function = pending.back();
    pending.pop_back();
    // It was `noreturn`.
    TREE_THIS_VOLATILE(function->decl) = false;
    for (cgraph_edge *call = function->callers; call; call = call->next_caller)
      mark(call->caller);
    ipa_ref *alias = nullptr;
    FOR_EACH_ALIAS(function, alias) {
      mark(dyn_cast<cgraph_node *>(alias->referring));
    }
    if (!function->address_taken || isOutermost(function->decl) ||
        std::exchange(pointersMayJump, true))
      continue;
    FOR_EACH_FUNCTION(node) {
      if (node->indirect_calls ||
          isAmong(abi::CallingBackNames, assemblerName(node->decl)))
        mark(node);
    }
  }
}

unsigned lowerJumps(function *body) {
  // GCC refuses those itself.
  if (body->has_nonlocal_label ||
      !(body->calls_setjmp ||
        (hasJumps && std::ranges::any_of(statementsOf(body), mayJump))))
    return 0;
  FunctionLowering(body).run();
  delete_unreachable_blocks();
  return finishChangingEdges(body);
}

} // namespace warpstack::gcc
