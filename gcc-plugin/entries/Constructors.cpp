// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/entries/Constructors.h"

#include "entry-abi/Entry.h"
#include "gcc-plugin/core/StandIns.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

/// Of the routines in the archive's NvptxDestructors.cpp.
constexpr char ObjectsPrefix[] = "__warpstack_objects_";

void defineKernel(const char *name, const std::vector<tree> &calls) {
  if (calls.empty())
    return;
  tree kernel = build_decl(
      BUILTINS_LOCATION, FUNCTION_DECL, get_identifier(name),
      build_function_type_list(void_type_node, ptr_type_node, NULL_TREE));
  DECL_RESULT(kernel) =
      build_decl(BUILTINS_LOCATION, RESULT_DECL, NULL_TREE, void_type_node);
  tree arguments =
      build_decl(BUILTINS_LOCATION, PARM_DECL, NULL_TREE, ptr_type_node);
  DECL_ARG_TYPE(arguments) = ptr_type_node;
  DECL_CONTEXT(arguments) = DECL_CONTEXT(DECL_RESULT(kernel)) = kernel;
  DECL_ARGUMENTS(kernel) = arguments;
  TREE_STATIC(kernel) = TREE_PUBLIC(kernel) = TREE_USED(kernel) = true;
  DECL_PRESERVE_P(kernel) = DECL_UNINLINABLE(kernel) = true;
  DECL_ARTIFICIAL(kernel) = DECL_IGNORED_P(kernel) = true;
  addAttribute(kernel, "externally_visible");
  addAttribute(kernel, "omp target entrypoint");
  DECL_INITIAL(kernel) = make_node(BLOCK);
  BLOCK_SUPERCONTEXT(DECL_INITIAL(kernel)) = kernel;
  for (tree call : calls)
    append_to_statement_list_force(call, &DECL_SAVED_TREE(kernel));

  push_struct_function(kernel);
  gimplify_function_tree(kernel);
  pop_cfun();
  cgraph_node::add_new_function(kernel, /*lowered=*/false);
}

/// The functions that are ordinary ones from now on, by rising priority.
std::vector<tree> takeCalls(bool ofConstructors) {
  std::multimap<std::pair<priority_type, int>, tree> ordered;
  cgraph_node *node = nullptr;
  FOR_EACH_DEFINED_FUNCTION(node) {
    tree function = node->decl;
    if (ofConstructors && DECL_STATIC_CONSTRUCTOR(function)) {
      ordered.insert({{node->get_init_priority(), node->order}, function});
      DECL_STATIC_CONSTRUCTOR(function) = false;
    } else if (!ofConstructors && DECL_STATIC_DESTRUCTOR(function)) {
      ordered.insert({{node->get_fini_priority(), node->order}, function});
      DECL_STATIC_DESTRUCTOR(function) = false;
    } else {
      continue;
    }
    node->mark_force_output();
  }
  std::vector<tree> calls;
  for (const auto &[place, function] : ordered)
    calls.push_back(build_call_expr(function, 0));
  return calls;
}

bool registersDestructors() {
  cgraph_node *node = nullptr;
  FOR_EACH_FUNCTION(node) {
    if (assemblerName(node->decl).starts_with(ObjectsPrefix))
      return true;
  }
  return false;
}

} // namespace

void defineConstructorKernels() {
  constexpr std::string_view Registration[] = {"__cxa_atexit"};
  redirectFunctions(Registration, ObjectsPrefix);
  defineKernel(abi::GccConstructorKernel, takeCalls(/*ofConstructors=*/true));
  std::vector<tree> destructors = takeCalls(/*ofConstructors=*/false);
  if (registersDestructors())
    destructors.push_back(build_call_expr(
        build_fn_decl("__warpstack_objects_destroy",
                      build_function_type_list(void_type_node, NULL_TREE)),
        0));
  std::ranges::reverse(destructors);
  defineKernel(abi::GccDestructorKernel, destructors);
}

} // namespace warpstack::gcc
