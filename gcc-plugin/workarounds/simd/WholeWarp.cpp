// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/workarounds/simd/WholeWarp.h"

#include "gcc-plugin/nvptx/libraries/Libraries.h"

#include "gcc-plugin/core/Compat.h"

namespace warpstack::gcc {
namespace {

/// Clones inherit it.
constexpr char Attribute[] = "warpstack whole warp";

/// A marked function may be called through a pointer, or by a library.
bool reachedByPointer = false;

std::optional<nvptx::Libraries> libraries;
using LaneUse = nvptx::Libraries::LaneUse;

LaneUse laneUseOf(tree function) {
  return DECL_EXTERNAL(function) ? libraries->laneUseOf(assemblerName(function))
                                 : LaneUse::Directly;
}

/// Only libgomp calls these, though their addresses are taken.
bool isOutlined(tree function) {
  return assemblerName(function).find("_omp_fn") != std::string::npos;
}

bool isMarked(cgraph_node *function) {
  // `declare variant` has yet to choose among those that it refers to.
  ipa_ref *variant = nullptr;
  for (unsigned index = 0; standsForVariants(*function) &&
                           function->iterate_reference(index, variant);
       ++index)
    if (hasAttribute(variant->referred->decl, Attribute))
      return true;
  return hasAttribute(function->function_symbol()->decl, Attribute);
}

} // namespace

void markWholeWarpFunctions(const Options &options) {
  libraries.emplace(options.libraryFolder);
  cgraph_node *node = nullptr;
  // A pointer leads to the library's function, and never to a copy.
  FOR_EACH_FUNCTION(node) {
    reachedByPointer |=
        node->address_taken && laneUseOf(node->decl) != LaneUse::Directly;
  }
  std::vector<cgraph_node *> unmarked;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
    // Otherwise only the host has the body.
    if (!node->analyzed)
      continue;
    node->get_untransformed_body();
    unmarked.push_back(node);
  }
  auto mark = [](cgraph_node *function) {
    if (std::ranges::none_of(statementsOf(function->get_fun()), needsWholeWarp))
      return false;
    addAttribute(function->decl, Attribute);
    reachedByPointer |= function->address_taken && !isOutlined(function->decl);
    return true;
  };
  while (std::erase_if(unmarked, mark) != 0) {
  }
}

bool involvesAllLanes(const gimple *statement) {
  return gimple_call_internal_p(statement, IFN_GOMP_USE_SIMT) ||
         gimple_call_internal_p(statement, IFN_GOMP_SIMT_ORDERED_PRED);
}

bool needsWholeWarp(const gimple *statement) {
  if (!is_gimple_call(statement))
    return false;
  if (gimple_call_internal_p(statement))
    return involvesAllLanes(statement);
  tree callee = gimple_call_fndecl(statement);
  if (!callee)
    return reachedByPointer;
  cgraph_node *node = cgraph_node::get(callee);
  if ((node && isMarked(node)) || laneUseOf(callee) == LaneUse::Never ||
      assemblerName(callee).starts_with("GOMP_parallel"))
    return true;
  return reachedByPointer && DECL_EXTERNAL(callee) &&
         !fndecl_built_in_p(callee);
}

} // namespace warpstack::gcc
