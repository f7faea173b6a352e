// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// GCC makes aliases for C++ constructors and destructors, and for the recursive
// calls of a function that is weak or position-independent. PTX has none. A
// transparent alias is one that GCC spells as its target.
#include "gcc-plugin/workarounds/Passes.h"

#include "gcc-plugin/core/Gcc.h"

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

void resolveAliases() {
  symtab_node *node = nullptr;
  FOR_EACH_SYMBOL(node) { resolveAlias(node); }
}

} // namespace warpstack::gcc
