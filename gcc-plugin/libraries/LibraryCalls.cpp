// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/libraries/LibraryCalls.h"

#include "entry-abi/FileSymbols.h"
#include "entry-abi/LibrarySymbols.h"
#include "gcc-plugin/core/StandIns.h"
#include "gcc-plugin/frames/FortranArrays.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

constexpr std::string_view LikeGlibc[] = {
    "__sysv_signal", "localeconv", "raise",  "rand",  "rand_r",
    "random",        "setlocale",  "signal", "srand", "srandom"};

template <typename Test>
bool anyFunction(Test test) {
  cgraph_node *node = nullptr;
  FOR_EACH_FUNCTION(node) {
    if (test(*node, assemblerName(node->decl)))
      return true;
  }
  return false;
}

/// libgfortran frees with newlib what Fortran allocates. So a program with any
/// keeps that heap, unless it calls what only the archive allocates for.
bool keepsNewlibsHeap() {
  return anyFunction([](const cgraph_node &function, const std::string &name) {
           return isDefinedHere(function) &&
                  (isWrittenInFortran(function.decl) || name == "malloc" ||
                   name == "free");
         }) &&
         !anyFunction([](const cgraph_node &, const std::string &name) {
           return name == "strndup" || name == "gpu_getline" ||
                  name == "gpu_getdelim";
         });
}

/// The optimizer may yet turn one call into another, such as malloc to calloc.
void redirectBuiltIns() {
  for (built_in_function code : {BUILT_IN_MALLOC, BUILT_IN_CALLOC}) {
    tree function = builtin_decl_explicit(code);
    symtab_node *node = symtab_node::get(function);
    if (std::string name = assemblerName(function);
        !name.starts_with(abi::LibraryPrefix) &&
        !(node && node->transparent_alias))
      symtab->change_decl_assembler_name(
          function, get_identifier((abi::LibraryPrefix + name).c_str()));
  }
}

} // namespace

void redirectLibraryCalls(const Options &options) {
  // The archive's own members say which heap they mean.
  if (options.library &&
      anyFunction([](const cgraph_node &function, const std::string &name) {
        return isDefinedHere(function) &&
               (name.starts_with(abi::LibraryPrefix) ||
                name.starts_with(abi::FileLibraryPrefix));
      }))
    return;
  redirectFunctions(LikeGlibc, abi::LibraryPrefix);
  if (keepsNewlibsHeap())
    return;
  redirectFunctions(abi::HeapFunctions, abi::LibraryPrefix);
  redirectBuiltIns();
}

} // namespace warpstack::gcc
