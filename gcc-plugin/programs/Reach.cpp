// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/programs/Reach.h"

#include "entry-abi/Jumps.h"
#include "entry-abi/SymbolGraph.h"
#include "entry-abi/ThrowSymbols.h"
#include "gcc-plugin/core/Backend.h"
#include "gcc-plugin/core/Names.h"
#include "gcc-plugin/programs/Attributes.h"
#include "gcc-plugin/programs/LibraryNames.h"
#include "gcc-plugin/programs/Main.h"

#include <fstream>

#include "gcc-plugin/core/Operands.h"

namespace warpstack::gcc {
namespace {

using Symbol = abi::SymbolGraph::Symbol;

/// By symbol: what to say if the assembly still has it.
std::map<std::string, std::string> complaints;

std::vector<std::string> libraryFolders(const Options &options) {
  if (targetIsNvptx())
    return {options.libraryFolder + "/mgomp",
            options.pluginFolder + "/nvptx-none"};
  std::string ours = options.pluginFolder + "/amdgcn-amdhsa/", processor;
  // The archives of all processors have the same symbols.
  std::ifstream(ours + "default-processor") >> processor;
  return {options.libraryFolder, ours + processor};
}

std::map<std::string, std::string> readRefusals() {
  std::map<std::string, std::string> reasons;
  varpool_node *node = nullptr;
  FOR_EACH_VARIABLE(node) {
    for (tree row = DECL_ATTRIBUTES(node->decl);
         (row = lookup_attribute(RefusalAttribute, row));
         row = TREE_CHAIN(row)) {
      std::string text = TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(row)));
      reasons[text.substr(0, text.find(' '))] = text.substr(text.find(' ') + 1);
    }
  }
  return reasons;
}

/// The compiler, the plugin or the linker sees to these.
bool needsNoLibrary(const std::string &name) {
  for (const char *prefix : {"__", "_Unwind_", "GOMP_", "GOACC_", "gpu_"})
    if (name.starts_with(prefix))
      return true;
  for (const char *given : {"alloca", "malloc", "free", "realloc", "vprintf"})
    if (name == given)
      return true;
  return abi::onlyFails(name) || abi::belongsToException(name) ||
         std::ranges::count(abi::SetJumpNames, name) ||
         std::ranges::count(abi::LongJumpNames, name);
}

Symbol::Role roleOf(const symtab_node &node) {
  tree declaration = node.decl;
  if (!isDefinedHere(node))
    return Symbol::Other;
  if (hasAttribute(declaration, "omp target entrypoint"))
    return Symbol::Kernel;
  if (!hasAttribute(declaration, OptionalAttribute) ||
      hasAttribute(declaration, "omp declare target indirect"))
    return Symbol::Kept;
  if (VAR_P(declaration))
    return TREE_READONLY(declaration) ? Symbol::Other : Symbol::Variable;
  if (DECL_STATIC_CONSTRUCTOR(declaration))
    return Symbol::Constructor;
  return DECL_STATIC_DESTRUCTOR(declaration) ? Symbol::Destructor
                                             : Symbol::Other;
}

/// GCC then removes it, unless the table of variables has it.
void makeRemovable(symtab_node &node) {
  if (TREE_CODE(node.decl) == FUNCTION_DECL)
    DECL_STATIC_CONSTRUCTOR(node.decl) = DECL_STATIC_DESTRUCTOR(node.decl) =
        false;
  DECL_PRESERVE_P(node.decl) = false;
  node.force_output = node.forced_by_abi = node.used_from_other_partition =
      false;
  node.externally_visible = false;
  if (node.transparent_alias)
    return;
  if (node.same_comdat_group)
    node.dissolve_same_comdat_group_list();
  node.set_comdat_group(NULL_TREE);
  node.make_decl_local();
}

class Program {
public:
  explicit Program(const Options &options)
      : options(options), libraries(libraryFolders(options), targetIsNvptx()),
        refusals(readRefusals()) {
    symtab_node *node = nullptr;
    FOR_EACH_SYMBOL(node) {
      numbers[node] = nodes.size();
      nodes.push_back(node);
    }
  }

  void keepWhatIsReached() {
    std::vector<Symbol> symbols;
    symbols.reserve(nodes.size());
    for (symtab_node *node : nodes)
      symbols.push_back(describe(*node));
    abi::SymbolGraph graph(symbols);
    for (const std::string &message : graph.describeUnconstructed())
      error_at(UNKNOWN_LOCATION, "warpstack: %s", message.c_str());

    std::set<tree> inTable(begin(offload_vars), end(offload_vars));
    for (size_t index = 0; index < nodes.size(); ++index) {
      symtab_node &node = *nodes[index];
      std::string name = assemblerName(node.decl);
      bool isReached = graph.isReached(index);
      if (isReached && symbols[index].isMissing)
        complaints[name] = abi::SymbolGraph::describeMissing(
            symbols[index].name, refusals[name], graph.chainTo(index));
      if (!isDefinedHere(node))
        continue;
      if (!isReached && !inTable.contains(node.decl))
        makeRemovable(node);
      else if (auto *variable = dyn_cast<varpool_node *>(&node))
        clearAddresses(*variable, [&](symtab_node &used) {
          return isReached
                     ? !isDefinedHere(used) &&
                           abi::belongsToException(assemblerName(used.decl))
                     : graph.isBroken(numbers[&used]) &&
                           !graph.isReached(numbers[&used]);
        });
    }
  }

private:
  bool isMissing(const symtab_node &node) {
    std::string name = assemblerName(node.decl);
    if (isDefinedHere(node) || node.alias)
      return false;
    return refusals.contains(name) ||
           (options.hasUsualLibraries && !DECL_WEAK(node.decl) &&
            !needsNoLibrary(name) && !libraries.mayDefine(name));
  }

  Symbol describe(symtab_node &node) {
    Symbol symbol = {readableName(assemblerName(node.decl)), roleOf(node),
                     isMissing(node)};
    for (const auto &uses : {usesOf(node), standsFor(node)})
      for (symtab_node *used : uses)
        symbol.uses.push_back(numbers[used]);
    return symbol;
  }

  template <typename Test>
  static void clearAddresses(varpool_node &variable, Test isCleared) {
    if (variable.alias ||
        std::ranges::none_of(usesOf(variable), [&](symtab_node *used) {
          return isCleared(*used);
        }))
      return;
    variable.get_constructor();
    replaceAddresses(DECL_INITIAL(variable.decl), [&](tree declaration) {
      symtab_node *used = VAR_OR_FUNCTION_DECL_P(declaration)
                              ? symtab_node::get(declaration)
                              : nullptr;
      return used && isCleared(*used) ? null_pointer_node : NULL_TREE;
    });
    variable.remove_all_references();
    record_references_in_initializer(variable.decl, /*only_vars=*/false);
  }

  const Options &options;
  LibraryNames libraries;
  std::map<std::string, std::string> refusals;
  std::vector<symtab_node *> nodes;
  std::map<const symtab_node *, size_t> numbers;
};

/// Whether the assembly declares the symbol, or takes its address.
bool refersTo(std::string_view assembly, const std::string &symbol) {
  if (targetIsNvptx())
    return assembly.find(" DECL: " + symbol + "\n") != std::string_view::npos;
  for (const std::string &use :
       {" " + symbol + "@", "\t.8byte\t" + symbol + "\n",
        "\t.8byte\t" + symbol + "+"})
    if (assembly.find(use) != std::string_view::npos)
      return true;
  return false;
}

} // namespace

void keepWhatIsReached(const Options &options) {
  Program(options).keepWhatIsReached();
}

void reportMissingSymbols(std::string_view assembly) {
  for (const auto &[symbol, complaint] : complaints)
    if (refersTo(assembly, symbol))
      error_at(UNKNOWN_LOCATION, "warpstack: %s", complaint.c_str());
}

} // namespace warpstack::gcc
