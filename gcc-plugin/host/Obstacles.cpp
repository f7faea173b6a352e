// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/host/Obstacles.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

std::string nameOfReal(tree type) {
  tree name = TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type));
  return name ? IDENTIFIER_POINTER(name)
              : "a real that is neither float nor double";
}

std::vector<tree> partsOf(tree type) {
  std::vector<tree> parts = {TREE_TYPE(type)};
  if (RECORD_OR_UNION_TYPE_P(type))
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
      parts.push_back(TREE_CODE(field) == FIELD_DECL ? TREE_TYPE(field)
                                                     : NULL_TREE);
  if (FUNC_OR_METHOD_TYPE_P(type))
    for (tree parameter = TYPE_ARG_TYPES(type); parameter;
         parameter = TREE_CHAIN(parameter))
      parts.push_back(TREE_VALUE(parameter));
  return parts;
}

std::string findInStatement(gimple *statement) {
  if (auto *assembly = dyn_cast<gasm *>(statement))
    return *gimple_asm_string(assembly) ? "the host's assembly" : "";
  tree callee = directCallee(statement);
  if (!callee)
    return "";
  if (callsBuiltIn(statement, BUILT_IN_GOMP_TARGET))
    return "a target region";
  if (callsBuiltIn(statement, BUILT_IN_INIT_TRAMPOLINE))
    return "the address of a nested function";
  if (callsBuiltIn(statement, BUILT_IN_NONLOCAL_GOTO))
    return "a goto out of a nested function";
  if (callsBuiltIn(statement, BUILT_IN_SETJMP_SETUP))
    return "__builtin_setjmp";
  if (fndecl_built_in_p(callee, BUILT_IN_MD) ||
      callsBuiltIn(statement, BUILT_IN_LONGJMP, BUILT_IN_APPLY,
                   BUILT_IN_APPLY_ARGS, BUILT_IN_RETURN_ADDRESS))
    return IDENTIFIER_POINTER(DECL_NAME(callee));
  return "";
}

std::string describe(const std::string &obstacle, location_t location) {
  if (obstacle.empty())
    return "";
  expanded_location place = expand_location(location);
  return "it uses " + obstacle +
         (place.file ? std::string(" at ") + place.file + ":" +
                           std::to_string(place.line)
                     : "");
}

} // namespace

std::string Obstacles::findInType(tree type) {
  std::set<tree> seen;
  for (std::vector<tree> pending = {type}; !pending.empty();) {
    tree part = pending.back();
    pending.pop_back();
    if (!part || plainTypes.contains(part) || !seen.insert(part).second)
      continue;
    if (SCALAR_FLOAT_TYPE_P(part) &&
        ((TYPE_PRECISION(part) != 32 && TYPE_PRECISION(part) != 64) ||
         nameOfReal(part).starts_with("_Decimal")))
      return nameOfReal(part);
    std::ranges::copy(partsOf(part), std::back_inserter(pending));
  }
  plainTypes.merge(seen);
  return "";
}

std::string Obstacles::findInOperand(tree operand) {
  struct Search {
    Obstacles &obstacles;
    std::string found;
  } search = {*this, ""};
  auto visit = [](tree *part, int *, void *data) -> tree {
    auto &[obstacles, found] = *static_cast<Search *>(data);
    if (VAR_P(*part) && is_global_var(*part) && DECL_THREAD_LOCAL_P(*part))
      found = "a thread-local variable";
    else if (VAR_P(*part) && DECL_HARD_REGISTER(*part))
      found = "a register of the host";
    else if (CODE_CONTAINS_STRUCT(TREE_CODE(*part), TS_TYPED))
      found = obstacles.findInType(TREE_TYPE(*part));
    return found.empty() ? NULL_TREE : *part;
  };
  walk_tree(&operand, visit, &search, nullptr);
  return search.found;
}

std::string Obstacles::findInScope(tree block) {
  std::string found;
  for (tree local = BLOCK_VARS(block); local && found.empty();
       local = DECL_CHAIN(local))
    found = VAR_P(local) ? findInType(TREE_TYPE(local)) : "";
  for (tree inner = BLOCK_SUBBLOCKS(block); inner && found.empty();
       inner = BLOCK_CHAIN(inner))
    found = findInScope(inner);
  return found;
}

std::string Obstacles::find(symtab_node &symbol) {
  tree declaration = symbol.decl;
  std::string found =
      symbol.ifunc_resolver ? "an ifunc" : findInOperand(declaration);
  if (VAR_P(declaration) && found.empty())
    found = findInOperand(DECL_INITIAL(declaration));
  function *body =
      VAR_P(declaration) ? nullptr : DECL_STRUCT_FUNCTION(declaration);
  if (!found.empty() || !body || !body->cfg)
    return describe(found, DECL_SOURCE_LOCATION(declaration));

  for (gimple *statement : statementsOf(body)) {
    found = findInStatement(statement);
    for (unsigned index = 0; index < gimple_num_ops(statement) && found.empty();
         ++index)
      found = findInOperand(gimple_op(statement, index));
    if (!found.empty())
      return describe(found, gimple_has_location(statement)
                                 ? gimple_location(statement)
                                 : DECL_SOURCE_LOCATION(declaration));
  }
  for (tree parameter = DECL_ARGUMENTS(declaration); parameter && found.empty();
       parameter = DECL_CHAIN(parameter))
    found = findInOperand(parameter);
  for (tree local : body->local_decls)
    found = found.empty() ? findInOperand(local) : found;
  if (tree scope = DECL_INITIAL(declaration);
      found.empty() && scope && TREE_CODE(scope) == BLOCK)
    found = findInScope(scope);
  return describe(found, DECL_SOURCE_LOCATION(declaration));
}

} // namespace warpstack::gcc
