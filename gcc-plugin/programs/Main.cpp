// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/programs/Main.h"

#include "entry-abi/WholePrograms.h"
#include "gcc-plugin/core/StandIns.h"
#include "gcc-plugin/programs/Attributes.h"

#include "gcc-plugin/core/Operands.h"

namespace warpstack::gcc {
namespace {

/// Its arguments are the declarations that the symbol stands for, in order. The
/// purpose of a function's is a list of its parameters' types.
constexpr char StandsForAttribute[] = "warpstack stands for";

bool hasMain = false;

symtab_node *find(const std::string &name) {
  return symtab_node::get_for_asmname(get_identifier(name.c_str()));
}

/// GCC forgets the parameters of a function that it has compiled.
tree parameterTypes(symtab_node &symbol) {
  auto *function = dyn_cast<cgraph_node *>(&symbol);
  if (!function || !isDefinedHere(symbol))
    return NULL_TREE;
  function->get_untransformed_body();
  tree types = NULL_TREE;
  for (tree parameter = DECL_ARGUMENTS(symbol.decl); parameter;
       parameter = DECL_CHAIN(parameter))
    types = tree_cons(NULL_TREE, TREE_TYPE(parameter), types);
  return nreverse(types);
}

void letStandFor(symtab_node *symbol,
                 const std::vector<symtab_node *> &others) {
  if (!symbol || isDefinedHere(*symbol))
    return;
  tree list = NULL_TREE;
  for (symtab_node *other : others) {
    // GCC sees no use of it yet, and must not change how it is called.
    other->force_output = true;
    list = tree_cons(parameterTypes(*other), other->decl, list);
  }
  DECL_ATTRIBUTES(symbol->decl) =
      tree_cons(get_identifier(StandsForAttribute), nreverse(list),
                DECL_ATTRIBUTES(symbol->decl));
}

/// By rising priority, and then in the order of the link.
std::vector<symtab_node *> listFunctions(const char *attribute) {
  std::multimap<std::pair<int64_t, int>, symtab_node *> ordered;
  cgraph_node *node = nullptr;
  FOR_EACH_DEFINED_FUNCTION(node) {
    if (tree priority = attributeArgument(node->decl, attribute))
      ordered.insert({{tree_to_shwi(priority), node->order}, node});
  }
  std::vector<symtab_node *> functions;
  for (const auto &[place, function] : ordered)
    functions.push_back(function);
  return functions;
}

/// It gets those of the call's arguments that it takes.
void callInPlace(gimple *call, tree callee, tree types) {
  auto_vec<tree> arguments;
  for (; types; types = TREE_CHAIN(types))
    arguments.safe_push(arguments.length() < gimple_call_num_args(call)
                            ? gimple_call_arg(call, arguments.length())
                            : build_zero_cst(TREE_VALUE(types)));
  gcall *direct = gimple_build_call_vec(callee, arguments);
  insertBefore(call, direct);
  tree status = gimple_call_lhs(call), result = TREE_TYPE(TREE_TYPE(callee));
  if (!status)
    return;
  gimple_call_set_lhs(call, NULL_TREE);
  if (INTEGRAL_TYPE_P(result))
    gimple_call_set_lhs(direct, make_ssa_name(result));
  insertBefore(
      call, INTEGRAL_TYPE_P(result)
                ? gimple_build_assign(status, NOP_EXPR, gimple_call_lhs(direct))
                : gimple_build_assign(status, integer_zero_node));
}

bool isMarker(const std::string &name) {
  return name == abi::MainSymbol || name == abi::ConstructorsSymbol ||
         name == abi::DestructorsSymbol;
}

} // namespace

void prepareMain() {
  symtab_node *main = find("main");
  if (main && !isDefinedHere(*main))
    main = nullptr;
  // GCC would give a function of this name two arguments on nvptx, and make it
  // a kernel on amdgcn.
  if (main) {
    moveAside(*main);
    DECL_NAME(main->decl) = DECL_ASSEMBLER_NAME(main->decl);
  }
  hasMain = find(abi::MainSymbol);
  if (!hasMain)
    return;

  // A function that the device cannot run is left undefined, and reported so.
  letStandFor(find(abi::MainSymbol),
              {main ? main
                    : cgraph_node::get_create(build_fn_decl(
                          "main", build_function_type_list(integer_type_node,
                                                           NULL_TREE)))});
  std::vector<symtab_node *> destructors = listFunctions(DestructorAttribute);
  std::ranges::reverse(destructors);
  letStandFor(find(abi::ConstructorsSymbol),
              listFunctions(ConstructorAttribute));
  letStandFor(find(abi::DestructorsSymbol), destructors);

  symtab_node *node = nullptr;
  FOR_EACH_SYMBOL(node) {
    if (symtab_node *own = find(abi::ProgramPrefix + assemblerName(node->decl)))
      letStandFor(node, {own});
  }
}

std::vector<symtab_node *> standsFor(const symtab_node &symbol) {
  std::vector<symtab_node *> others;
  if (tree attribute =
          lookup_attribute(StandsForAttribute, DECL_ATTRIBUTES(symbol.decl)))
    for (tree row = TREE_VALUE(attribute); row; row = TREE_CHAIN(row))
      others.push_back(symtab_node::get(TREE_VALUE(row)));
  return others;
}

unsigned connectMain(function *body) {
  if (!hasMain)
    return 0;
  for (gimple *statement : statementsOf(body)) {
    if (!isMarker(externalCalleeName(statement)))
      continue;
    tree attribute = lookup_attribute(StandsForAttribute,
                                      DECL_ATTRIBUTES(directCallee(statement)));
    for (tree row = TREE_VALUE(attribute); row; row = TREE_CHAIN(row))
      callInPlace(statement, TREE_VALUE(row), TREE_PURPOSE(row));
    removeStatement(statement);
  }
  bool meansLibrary = assemblerName(body->decl).starts_with(abi::ProgramPrefix);
  forEachOperand(body, [&](tree &operand) {
    // An address may be shared with a function that means the library's.
    if (TREE_CODE(operand) == ADDR_EXPR &&
        VAR_OR_FUNCTION_DECL_P(TREE_OPERAND(operand, 0)))
      operand = copy_node(operand);
    if (tree own = !meansLibrary && VAR_OR_FUNCTION_DECL_P(operand)
                       ? attributeArgument(operand, StandsForAttribute)
                       : NULL_TREE)
      operand = own;
  });
  return finishChangingCalls(body);
}

} // namespace warpstack::gcc
