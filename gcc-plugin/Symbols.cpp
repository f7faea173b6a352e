// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/Passes.h"

#include "gcc-plugin/Gcc.h"

namespace warpstack::gcc {
namespace {

void resolveAlias(symtab_node *node) {
  if (!node->alias || !node->analyzed)
    return;
  // GCC renames a symbol's transparent aliases with it, and expects them to
  // have its old name. So a chain is resolved from the definition outwards.
  resolveAlias(node->get_alias_target());
  if (node->transparent_alias)
    return;
  symtab_node *target = node->ultimate_alias_target();
  symtab->change_decl_assembler_name(node->decl,
                                     DECL_ASSEMBLER_NAME(target->decl));
  node->transparent_alias = true;
  node->copy_visibility_from(target);
}

} // namespace

// An offload compiler lowers each alignment to this as it reads the program.
// Its own value is at most 16 bytes.
void keepAlignments() { targetm.absolute_biggest_alignment = UINT_MAX; }

// GCC makes aliases for C++ constructors and destructors, and for the recursive
// calls of a function that is weak or position-independent. PTX has none. A
// transparent alias is one that GCC spells as its target.
void resolveAliases() {
  symtab_node *node = nullptr;
  FOR_EACH_SYMBOL(node) { resolveAlias(node); }
}

void redirectFunctions(std::span<const std::string_view> names,
                       const char *prefix) {
  std::vector<tree> declarations;
  cgraph_node *node = nullptr;
  FOR_EACH_FUNCTION(node) {
    // A second declaration of a name is an alias, which follows the first.
    if (!node->definition && !node->transparent_alias &&
        std::ranges::count(names, assemblerName(node->decl)))
      declarations.push_back(node->decl);
  }
  for (tree declaration : declarations) {
    std::string name = assemblerName(declaration);
    tree ours = get_identifier((prefix + name).c_str());
    // The unit that defines the stand-in means the original.
    symtab_node *standIn = symtab_node::get_for_asmname(ours);
    if (std::ranges::count(names, name) && !(standIn && standIn->definition))
      symtab->change_decl_assembler_name(declaration, ours);
  }
}

// The option travels with each function, so no flag of ours could undo it.
unsigned removeStackProtector(function *body) {
  addAttribute(body->decl, "no_stack_protector");
  return 0;
}

void forgetOffloadVariables() { vec_safe_truncate(offload_vars, 0); }

} // namespace warpstack::gcc
