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

} // namespace warpstack::gcc
