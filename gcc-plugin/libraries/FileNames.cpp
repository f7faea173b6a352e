// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/libraries/FileNames.h"

#include "entry-abi/FileSymbols.h"
#include "gcc-plugin/core/StandIns.h"
#include "gcc-plugin/libraries/ConsoleCalls.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

// newlib has these, and they need nothing of ours. So they move only in a unit
// that uses files, to give the same text and errno as the streams.
constexpr std::string_view StringFunctions[] = {
    "atoi",   "atol",    "atoll",   "strerror", "strtoimax",
    "strtol", "strtoll", "strtoul", "strtoull", "strtoumax"};
constexpr std::string_view FormatFunctions[] = {
    "atof",   "snprintf",  "sprintf",  "sscanf", "strtod",
    "strtof", "vsnprintf", "vsprintf", "vsscanf"};

// newlib has these and the library does not. They would take one of our streams
// or descriptors for one of theirs, or make one that ours cannot take.
constexpr std::string_view ForeignStreamFunctions[] = {
    "fbufsize",        "fcloseall",   "fcntl",
    "fgetwc",          "fgetws",      "flbf",
    "flockfile",       "fopencookie", "fpending",
    "fpurge",          "fputwc",      "fputws",
    "freadable",       "freading",    "fsetlocking",
    "ftrylockfile",    "funlockfile", "fwide",
    "fwprintf",        "fwritable",   "fwriting",
    "fwscanf",         "getw",        "getwc",
    "mkdtemp",         "mkostemp",    "mkostemps",
    "mkstemp",         "mkstemps",    "open_memstream",
    "open_wmemstream", "putw",        "putwc",
    "setbuffer",       "setlinebuf",  "ungetwc",
    "vfwprintf",       "vfwscanf"};

template <size_t Count>
bool isAmong(const std::string_view (&names)[Count], tree declaration) {
  return std::ranges::count(names, assemblerName(declaration)) != 0;
}

std::string librarySymbol(tree declaration) {
  return abi::fileLibrarySymbol(assemblerName(declaration), VAR_P(declaration));
}

std::vector<tree> undefinedSymbols() {
  std::vector<tree> declarations;
  symtab_node *node = nullptr;
  FOR_EACH_SYMBOL(node) {
    if (!isDefinedHere(*node) && !librarySymbol(node->decl).empty())
      declarations.push_back(node->decl);
  }
  return declarations;
}

/// The optimizer may yet turn one call into another, such as fputs to fwrite.
void addBuiltIns(std::vector<tree> &declarations) {
  std::set<std::string> defined;
  cgraph_node *node = nullptr;
  FOR_EACH_DEFINED_FUNCTION(node) {
    if (!DECL_EXTERNAL(node->decl))
      defined.insert(assemblerName(node->decl));
  }
  for (int code = BUILT_IN_NONE + 1; code < END_BUILTINS; ++code)
    if (tree function = builtin_decl_explicit(built_in_function(code));
        function && DECL_ASSEMBLER_NAME_SET_P(function) &&
        !librarySymbol(function).empty() &&
        !defined.contains(assemblerName(function)))
      declarations.push_back(function);
}

/// A program may define a gpu_read of its own, and still call read.
void moveOwnSymbolsAside() {
  std::vector<symtab_node *> own;
  symtab_node *node = nullptr;
  FOR_EACH_DEFINED_SYMBOL(node) {
    std::string name = assemblerName(node->decl);
    if (!DECL_EXTERNAL(node->decl) && !node->alias &&
        (abi::fileLibrarySymbol(name, /*isVariable=*/false) == name ||
         abi::fileLibrarySymbol(name, /*isVariable=*/true) == name))
      own.push_back(node);
  }
  for (symtab_node *symbol : own)
    moveAside(*symbol);
}

/// GCC then reports each call that the optimizers leave.
void forbidForeignStreams() {
  cgraph_node *node = nullptr;
  FOR_EACH_FUNCTION(node) {
    if (DECL_EXTERNAL(node->decl) &&
        std::ranges::count(ForeignStreamFunctions,
                           abi::plainFileName(assemblerName(node->decl))))
      addAttribute(node->decl, "error",
                   stringOf("warpstack's file library lacks this function"));
  }
}

} // namespace

void redirectFileNames(Formats formats) {
  moveOwnSymbolsAside();
  std::vector<tree> declarations = undefinedSymbols();
  bool mayKeepConsole =
      respellConsoleCalls() || formats == Formats::StayWithNewlib;
  if (std::ranges::all_of(declarations, [&](tree declaration) {
        return (mayKeepConsole && isAmong(ConsoleFunctions, declaration)) ||
               isAmong(StringFunctions, declaration) ||
               (formats == Formats::StayWithNewlib &&
                isAmong(FormatFunctions, declaration));
      }))
    return;

  forbidForeignStreams();
  addBuiltIns(declarations);
  for (tree declaration : declarations) {
    // A second declaration of a name is an alias, which follows the first.
    symtab_node *node = symtab_node::get(declaration);
    if (!node || !node->transparent_alias)
      symtab->change_decl_assembler_name(
          declaration, get_identifier(librarySymbol(declaration).c_str()));
  }
}

} // namespace warpstack::gcc
