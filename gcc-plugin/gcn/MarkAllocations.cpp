// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// In the assembly an alloca's size may have lost its upper half, no register is
// known to be free, and scc may be live. So each is marked in GIMPLE:
//
//   asm volatile("mark %0, %1, %L2, %H2"
//                : "=&Sg"(free) : "Sg"(stack_save()), "Sg"(size) : "scc");
//   p = alloca(size);
#include "gcc-plugin/gcn/MarkAllocations.h"

#include "gcc-plugin/gcn/Checks.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

constexpr uint64_t StackBits = abi::StackAlignment * CHAR_BIT;

/// GCC's own alloca gives 8 bytes' alignment, and the host's has promised 16.
gimple *alignAsOnHost(gimple *allocation) {
  if (!callsBuiltIn(allocation, BUILT_IN_ALLOCA))
    return allocation;
  // GCC adds 8 bytes to align it. With a size that is an odd multiple of 8, the
  // stack keeps its alignment, and equal allocations are equally far apart.
  tree size = gimple_call_arg(allocation, 0);
  tree type = TREE_TYPE(size);
  size =
      computeBefore(allocation, type, PLUS_EXPR, size, build_int_cst(type, 7));
  size = computeBefore(allocation, type, BIT_AND_EXPR, size,
                       build_int_cst(type, -16));
  size =
      computeBefore(allocation, type, PLUS_EXPR, size, build_int_cst(type, 8));
  gcall *aligned = buildCall(BUILT_IN_ALLOCA_WITH_ALIGN, size,
                             build_int_cstu(size_type_node, StackBits));
  gimple_call_set_lhs(aligned, gimple_call_lhs(allocation));
  gimple_move_vops(aligned, allocation);
  gimple_stmt_iterator at = gsi_for_stmt(allocation);
  gsi_replace(&at, aligned, false);
  return aligned;
}

void addOperand(vec<tree, va_gc> *&list, const char *constraint, tree value) {
  vec_safe_push(
      list,
      build_tree_list(build_tree_list(NULL_TREE, stringOf(constraint)), value));
}

void mark(gimple *allocation) {
  // GCC adds less than the alignment, and rounds the sum up to 8.
  uint64_t padding =
      tree_to_uhwi(gimple_call_arg(allocation, 1)) / CHAR_BIT + 8;
  tree size = gimple_call_arg(allocation, 0);
  size = computeBefore(allocation, TREE_TYPE(size), PLUS_EXPR, size,
                       build_int_cstu(TREE_TYPE(size), padding));

  // As an operand, the pointer is up to date wherever GCC keeps it.
  gcall *save = buildCall(BUILT_IN_STACK_SAVE);
  gimple_call_set_lhs(save, make_ssa_name(ptr_type_node));
  insertBefore(allocation, save);
  tree pointer = computeBefore(allocation, unsigned_type_node, NOP_EXPR,
                               gimple_call_lhs(save));

  tree free = make_ssa_name(unsigned_type_node);
  vec<tree, va_gc> *outputs = nullptr;
  vec<tree, va_gc> *inputs = nullptr;
  vec<tree, va_gc> *clobbers = nullptr;
  addOperand(outputs, "=&Sg", free);
  addOperand(inputs, "Sg", pointer);
  addOperand(inputs, "Sg", size);
  vec_safe_push(clobbers, build_tree_list(NULL_TREE, stringOf("scc")));
  // GCC chooses its branches by a length that it guesses from the lines.
  std::string text = std::string(gcn::AllocationMark) + " %0, %1, %L2, %H2" +
                     std::string(8, '\n');
  gasm *check =
      gimple_build_asm_vec(text.c_str(), inputs, outputs, clobbers, nullptr);
  gimple_asm_set_volatile(check, true);
  SSA_NAME_DEF_STMT(free) = check;
  insertBefore(allocation, check);
}

} // namespace

unsigned markAllocations(function *body) {
  bool found = false;
  for (gimple *statement : statementsOf(body)) {
    if (callsAlloca(statement)) {
      mark(alignAsOnHost(statement));
      found = true;
    }
  }
  return found ? finishChangingCalls(body) : 0;
}

} // namespace warpstack::gcc
