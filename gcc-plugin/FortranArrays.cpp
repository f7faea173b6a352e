// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// gfortran puts automatic arrays and array temporaries on the heap, which on a
// device is small and slow, and -fstack-arrays would change host code too. Its
// malloc and free are all that is left of them here:
//
//   p = malloc(n);        saved = stack_save(); p = alloca(n);
//   ...             =>    ...
//   free(p);              stack_restore(saved);
//
// That is right for any block that is freed on every path. ALLOCATE, which
// tests the result and so may expect to fail, stays on the heap.
#include "gcc-plugin/ArrayLifetimes.h"
#include "gcc-plugin/Passes.h"

#include "entry-abi/Entry.h"

#include "gcc-plugin/Gcc.h"

namespace warpstack::gcc {
namespace {

bool isFortranUnit(tree unit) {
  const char *language = TRANSLATION_UNIT_LANGUAGE(unit);
  return language && std::string_view(language).starts_with("GNU Fortran");
}

/// Goes by the function that the call was written in, before any inlining.
bool isFortran(function *body, const gimple *call) {
  tree origin = body->decl;
  for (tree block = gimple_block(call); block && TREE_CODE(block) == BLOCK;
       block = BLOCK_SUPERCONTEXT(block)) {
    if (inlined_function_outer_scope_p(block)) {
      origin = block_ultimate_origin(block);
      break;
    }
  }
  if (const_tree unit = get_ultimate_context(origin))
    return isFortranUnit(const_cast<tree>(unit));

  // An outlined region belongs to no unit.
  const char *file = DECL_SOURCE_FILE(origin);
  std::string_view name = file ? file : "";
  name.remove_prefix(std::min(name.rfind('.'), name.size()));
  return name.starts_with(".f") || name.starts_with(".F");
}

/// A pointer to an explicit-shape array is set once. When a parallel region or
/// a contained procedure uses the array, it is kept in such a field.
tree arrayPointerField(tree reference) {
  if (TREE_CODE(reference) != COMPONENT_REF ||
      !VAR_P(TREE_OPERAND(reference, 0)) ||
      !DECL_ARTIFICIAL(TREE_OPERAND(reference, 0)))
    return NULL_TREE;
  tree field = TREE_OPERAND(reference, 1);
  tree type = TREE_TYPE(field);
  bool matches = POINTER_TYPE_P(type) &&
                 TREE_CODE(TREE_TYPE(type)) == ARRAY_TYPE &&
                 !TYPE_STRING_FLAG(TREE_TYPE(type));
  return matches ? field : NULL_TREE;
}

/// Finds the call that made a pointer, through copies.
class Origins {
public:
  explicit Origins(const std::vector<gimple *> &statements) {
    for (gimple *statement : statements)
      if (gimple_assign_single_p(statement))
        if (tree field = arrayPointerField(gimple_assign_lhs(statement)))
          stores[field].push_back(gimple_assign_rhs1(statement));
  }

  gimple *of(tree pointer) const {
    std::set<gimple *> seen;
    std::set<gimple *> sources;
    collect(pointer, seen, sources);
    return sources.size() == 1 ? *sources.begin() : nullptr;
  }

private:
  void collect(tree value, std::set<gimple *> &seen,
               std::set<gimple *> &sources) const {
    if (auto stored = stores.find(arrayPointerField(value));
        stored != stores.end()) {
      for (tree source : stored->second)
        collect(source, seen, sources);
      return;
    }
    if (TREE_CODE(value) != SSA_NAME) {
      sources.insert(nullptr);
      return;
    }
    gimple *definition = SSA_NAME_DEF_STMT(value);
    if (!seen.insert(definition).second)
      return;
    if (gimple_assign_single_p(definition) || gimple_assign_cast_p(definition))
      collect(gimple_assign_rhs1(definition), seen, sources);
    else if (auto *phi = dyn_cast<gphi *>(definition))
      for (unsigned index = 0; index < gimple_phi_num_args(phi); ++index)
        collect(gimple_phi_arg_def(phi, index), seen, sources);
    else
      sources.insert(definition);
  }

  std::map<tree, std::vector<tree>> stores;
};

StackEvents findEvents(function *body) {
  std::vector<gimple *> statements = statementsOf(body);
  StackEvents events;
  for (gimple *statement : statements)
    if (callsBuiltIn(statement, BUILT_IN_MALLOC) &&
        gimple_call_lhs(statement) && !stmt_ends_bb_p(statement) &&
        isFortran(body, statement))
      events.arrays.insert(statement);
  if (events.arrays.empty())
    return events;

  Origins origins(statements);
  for (gimple *statement : statements) {
    if (callsBuiltIn(statement, BUILT_IN_FREE, BUILT_IN_STACK_RESTORE))
      events.released[statement] = origins.of(gimple_call_arg(statement, 0));
    else if (gimple_code(statement) == GIMPLE_COND &&
             integer_zerop(gimple_cond_rhs(statement)))
      events.arrays.erase(origins.of(gimple_cond_lhs(statement)));
  }
  return events;
}

template <typename... Arguments>
gcall *buildCall(built_in_function callee, Arguments... arguments) {
  return gimple_build_call(builtin_decl_explicit(callee), sizeof...(arguments),
                           arguments...);
}

void removeCall(gimple *call) {
  gimple_stmt_iterator at = gsi_for_stmt(call);
  unlink_stmt_vdef(call);
  if (tree memory = gimple_vdef(call); memory && TREE_CODE(memory) == SSA_NAME)
    release_ssa_name(memory);
  gsi_remove(&at, true);
}

} // namespace

unsigned moveFortranArrays(function *body) {
  StackEvents events = findEvents(body);
  Lifetimes lifetimes = findLifetimes(body, events);
  if (events.arrays.empty())
    return 0;

  std::map<gimple *, tree> savedPointers;
  for (gimple *array : statementsOf(body)) {
    if (!events.arrays.contains(array))
      continue;
    gcall *save = buildCall(BUILT_IN_STACK_SAVE);
    gimple_call_set_lhs(save,
                        savedPointers[array] = make_ssa_name(ptr_type_node));
    insertBefore(array, save);
    gcall *allocation = buildCall(
        BUILT_IN_ALLOCA_WITH_ALIGN, gimple_call_arg(array, 0),
        build_int_cstu(size_type_node, abi::StackAlignment * CHAR_BIT));
    gimple_call_set_lhs(allocation, gimple_call_lhs(array));
    gimple_call_set_lhs(array, NULL_TREE);
    // This lets GCC turn one of a small constant size into a plain array.
    gimple_call_set_alloca_for_var(allocation, true);
    insertBefore(array, allocation);
    notice_special_calls(allocation);
  }
  for (gimple *statement : statementsOf(body)) {
    auto end = lifetimes.find(statement);
    if (end != lifetimes.end() && end->second)
      insertBefore(statement, buildCall(BUILT_IN_STACK_RESTORE,
                                        savedPointers.at(end->second)));
    if (end != lifetimes.end() || events.arrays.contains(statement))
      removeCall(statement);
  }
  mark_virtual_operands_for_renaming(body);
  cgraph_edge::rebuild_edges();
  return TODO_update_ssa_only_virtuals;
}

} // namespace warpstack::gcc
