// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// gfortran puts automatic arrays and array temporaries on the heap, which on a
// device is small and slow, and -fstack-arrays would change host code too. Its
// malloc and free are all that is left of them here:
//
//   p = malloc(n);        saved = stack_save(); p = alloca(n);
//   ...             =>    ...
//   free(p);              stack_restore(saved);
//
// That is right for any block that is freed on every path. What ALLOCATE makes
// stays on the heap: it may be large, and the program may expect it to fail.
#include "gcc-plugin/frames/FortranArrays.h"

#include "gcc-plugin/frames/ArrayLifetimes.h"

#include "entry-abi/Entry.h"

#include "gcc-plugin/core/Gcc.h"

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
  return isWrittenInFortran(origin);
}

/// A variable and one of its fields.
using Member = std::pair<tree, tree>;

/// Pointers that are kept in memory, but that no callee changes: that of an
/// explicit-shape array which a parallel region or a contained procedure uses,
/// and that in the descriptor of a temporary.
std::optional<Member> steadyPointer(tree reference) {
  if (TREE_CODE(reference) != COMPONENT_REF)
    return std::nullopt;
  tree variable = TREE_OPERAND(reference, 0);
  tree field = TREE_OPERAND(reference, 1);
  tree type = TREE_TYPE(field);
  if (!VAR_P(variable) || !DECL_ARTIFICIAL(variable) || !POINTER_TYPE_P(type))
    return std::nullopt;
  bool explicitShape = TREE_CODE(TREE_TYPE(type)) == ARRAY_TYPE &&
                       !TYPE_STRING_FLAG(TREE_TYPE(type));
  bool temporary = DECL_NAME(variable) &&
                   std::string_view(IDENTIFIER_POINTER(DECL_NAME(variable)))
                       .starts_with("atmp");
  if (!explicitShape && !temporary)
    return std::nullopt;
  return Member(variable, field);
}

/// Finds the call that made a pointer, through copies.
class Origins {
public:
  explicit Origins(const std::vector<gimple *> &statements) {
    for (gimple *statement : statements)
      if (gimple_assign_single_p(statement))
        if (auto member = steadyPointer(gimple_assign_lhs(statement)))
          stores[*member].push_back(gimple_assign_rhs1(statement));
  }

  /// Null stands for any that is not a statement.
  std::set<gimple *> allOf(tree pointer) const {
    std::set<gimple *> seen;
    std::set<gimple *> sources;
    collect(pointer, seen, sources);
    return sources;
  }

  gimple *of(tree pointer) const {
    std::set<gimple *> sources = allOf(pointer);
    return sources.size() == 1 ? *sources.begin() : nullptr;
  }

private:
  void collect(tree value, std::set<gimple *> &seen,
               std::set<gimple *> &sources) const {
    if (auto member = steadyPointer(value);
        member && stores.contains(*member)) {
      for (tree source : stores.at(*member))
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

  std::map<Member, std::vector<tree>> stores;
};

/// ALLOCATE compares its result with null for a __builtin_expect. The test that
/// -fcheck=mem adds to other arrays is a plain branch.
bool isAllocateTest(const gimple *statement) {
  return is_gimple_assign(statement) &&
         TREE_CODE_CLASS(gimple_assign_rhs_code(statement)) == tcc_comparison &&
         integer_zerop(gimple_assign_rhs2(statement));
}

/// Whether it fills what may be an allocatable, which a callee could free.
bool storesToUsersVariable(gimple *statement) {
  if (!gimple_assign_single_p(statement) || !gimple_store_p(statement) ||
      TREE_CODE(gimple_assign_rhs1(statement)) != SSA_NAME)
    return false;
  tree base = get_base_address(gimple_assign_lhs(statement));
  return !VAR_P(base) || !DECL_ARTIFICIAL(base);
}

/// A path that ends in STOP has no free, so it cannot show that the block is
/// still the function's own. Gives a pointer that may go back to the heap.
tree givenAway(gimple *statement, const Origins &origins) {
  if (storesToUsersVariable(statement))
    return gimple_assign_rhs1(statement);
  if (callsBuiltIn(statement, BUILT_IN_REALLOC) ||
      (callsBuiltIn(statement, BUILT_IN_FREE) &&
       !origins.of(gimple_call_arg(statement, 0))))
    return gimple_call_arg(statement, 0);
  return NULL_TREE;
}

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
    else if (isAllocateTest(statement))
      events.arrays.erase(origins.of(gimple_assign_rhs1(statement)));
    if (tree pointer = givenAway(statement, origins))
      for (gimple *array : origins.allOf(pointer))
        events.arrays.erase(array);
  }
  std::set<gimple *> freed;
  for (auto [release, start] : events.released)
    freed.insert(start);
  std::erase_if(events.arrays,
                [&](gimple *array) { return !freed.contains(array); });
  return events;
}

} // namespace

bool isWrittenInFortran(tree function) {
  if (const_tree unit = get_ultimate_context(function))
    return isFortranUnit(const_cast<tree>(unit));

  // An outlined region belongs to no unit.
  const char *file = DECL_SOURCE_FILE(function);
  std::string_view name = file ? file : "";
  name.remove_prefix(std::min(name.rfind('.'), name.size()));
  return name.starts_with(".f") || name.starts_with(".F");
}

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
      removeStatement(statement);
  }
  return finishChangingCalls(body);
}

} // namespace warpstack::gcc
