// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// GCC makes more temporaries after it has laid out each lane's variables, and
// puts them in the warp's frame, where the lanes overwrite each other's. These
// passes leave it no reason to make one in a simd loop.
#include "gcc-plugin/workarounds/Passes.h"
#include "gcc-plugin/workarounds/simd/SimdLoops.h"

#include "entry-abi/Entry.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

/// In the function's order, which a set of pointers does not keep.
std::vector<gcall *> callsIn(function *body, const SimdLoop &loop) {
  std::vector<gcall *> calls;
  for (gimple *statement : statementsOf(body))
    if (is_gimple_call(statement) && !gimple_call_internal_p(statement) &&
        loop.statements.contains(statement))
      calls.push_back(as_a<gcall *>(statement));
  return calls;
}

tree callBefore(gcall *position, built_in_function callee) {
  tree angle = gimple_call_arg(position, 0);
  gcall *call = buildCall(callee, angle);
  gimple_call_set_lhs(call, make_ssa_name(TREE_TYPE(angle)));
  insertBefore(position, call);
  return gimple_call_lhs(call);
}

/// GCC joins a sine and a cosine into cexpi, and then calls sincos for that.
void splitSineAndCosine(gcall *call) {
  bool single = callsBuiltIn(call, BUILT_IN_CEXPIF);
  if (tree result = gimple_call_lhs(call)) {
    tree cosine = callBefore(call, single ? BUILT_IN_COSF : BUILT_IN_COS);
    tree sine = callBefore(call, single ? BUILT_IN_SINF : BUILT_IN_SIN);
    gimple_call_set_lhs(call, NULL_TREE);
    insertBefore(call, gimple_build_assign(result, COMPLEX_EXPR, cosine, sine));
  }
  removeStatement(call);
}

/// An object that cannot be copied, or has no fixed size, is built in place.
bool returnsThroughTemporary(gcall *call) {
  tree type = gimple_call_return_type(call);
  return (AGGREGATE_TYPE_P(type) || TREE_CODE(type) == COMPLEX_TYPE) &&
         !TREE_ADDRESSABLE(type) && tree_fits_uhwi_p(TYPE_SIZE_UNIT(type)) &&
         !stmt_ends_bb_p(call);
}

void raiseArgument(gimple *call, unsigned index, uint64_t least) {
  tree old = gimple_call_arg(call, index);
  if (tree_to_uhwi(old) < least)
    gimple_call_set_arg(call, index, build_int_cstu(TREE_TYPE(old), least));
}

/// The result goes through the lane's record, after `variableBytes`.
void returnThroughRecord(gcall *call, gimple *enter, uint64_t variableBytes) {
  tree type = gimple_call_return_type(call);
  // A small structure has the mode of an integer, as on the host. GCC goes back
  // to a temporary unless the place is aligned for that.
  uint64_t alignment =
      std::max<uint64_t>(TYPE_ALIGN_UNIT(type), abi::StackAlignment);
  type = build_aligned_type(type, alignment * CHAR_BIT);
  uint64_t offset = (variableBytes + alignment - 1) & -alignment;
  raiseArgument(enter, 0, offset + tree_to_uhwi(TYPE_SIZE_UNIT(type)));
  raiseArgument(enter, 1, alignment);
  auto place = [&] {
    return build2(MEM_REF, type, gimple_call_lhs(enter),
                  build_int_cstu(ptr_type_node, offset));
  };

  tree result = gimple_call_lhs(call);
  gimple_call_set_lhs(call, place());
  gimple_call_set_return_slot_opt(call, true);
  update_stmt(call);
  if (result) {
    gimple_stmt_iterator at = gsi_for_stmt(call);
    gsi_insert_after(&at, gimple_build_assign(result, place()), GSI_SAME_STMT);
  }
}

} // namespace

unsigned hideLaneAllocaSizes(function *body) {
  for (const SimdLoop &loop : findSimdLoops(body, LaneRecord::LaidOut)) {
    for (gcall *call : callsIn(body, loop)) {
      if (!callsAlloca(call))
        continue;
      tree size = gimple_call_arg(call, 0);
      gcall *hide = gimple_build_call_internal(IFN_LAUNDER, 1, size);
      gimple_call_set_lhs(hide, make_ssa_name(TREE_TYPE(size)));
      insertBefore(call, hide);
      gimple_call_set_arg(call, 0, gimple_call_lhs(hide));
      update_stmt(call);
    }
  }
  return 0;
}

unsigned separateLaneResults(function *body) {
  std::vector<SimdLoop> loops = findSimdLoops(body, LaneRecord::LaidOut);
  for (const SimdLoop &loop : loops) {
    uint64_t variableBytes = tree_to_uhwi(gimple_call_arg(loop.enter, 0));
    for (gcall *call : callsIn(body, loop)) {
      if (callsBuiltIn(call, BUILT_IN_CEXPI, BUILT_IN_CEXPIF))
        splitSineAndCosine(call);
      else if (returnsThroughTemporary(call))
        returnThroughRecord(call, loop.enter, variableBytes);
    }
  }
  return loops.empty() ? 0 : finishChangingCalls(body);
}

} // namespace warpstack::gcc
