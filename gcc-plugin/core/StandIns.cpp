// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/core/StandIns.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {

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

void moveAside(symtab_node &symbol) {
  // GCC finds these in the object file by the name.
  if (auto *function = dyn_cast<cgraph_node *>(&symbol))
    function->get_untransformed_body();
  else
    dyn_cast<varpool_node *>(&symbol)->get_constructor();
  // GCC's own suffix for a static name that two files have.
  symtab->change_decl_assembler_name(
      symbol.decl,
      get_identifier((assemblerName(symbol.decl) + "$lto_priv$file").c_str()));
}

} // namespace warpstack::gcc
