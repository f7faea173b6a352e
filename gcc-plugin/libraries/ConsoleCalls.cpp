// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/libraries/ConsoleCalls.h"

#include "entry-abi/ConsoleFormats.h"
#include "gcc-plugin/core/Backend.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

abi::Console targetConsole() {
  return targetIsNvptx() ? abi::Console::Driver : abi::Console::Newlib;
}

/// Null unless the operand is the address of a literal.
const char *literalAt(tree operand) {
  if (TREE_CODE(operand) != ADDR_EXPR)
    return nullptr;
  tree object = TREE_OPERAND(operand, 0);
  return TREE_CODE(object) == STRING_CST ? TREE_STRING_POINTER(object)
                                         : nullptr;
}

/// Whether the call's text is now exact.
bool respell(gcall *call, const std::string &callee) {
  if (callee == "puts")
    return true;
  if (callee == "putchar")
    return targetConsole() == abi::Console::Driver;
  const char *format = gimple_call_num_args(call)
                           ? literalAt(gimple_call_arg(call, 0))
                           : nullptr;
  if (!format)
    return false;
  auto [text, isExact] = abi::respellForConsole(format, targetConsole());
  if (text != format)
    gimple_call_set_arg(call, 0,
                        build_string_literal(text.size() + 1, text.c_str()));
  return isExact;
}

} // namespace

bool respellConsoleCalls() {
  bool areExact = true;
  cgraph_node *node = nullptr;
  FOR_EACH_FUNCTION(node) {
    std::string name = assemblerName(node->decl);
    if (!DECL_EXTERNAL(node->decl) ||
        !std::ranges::count(ConsoleFunctions, name))
      continue;
    areExact &= !node->address_taken;
    for (cgraph_edge *edge = node->callers; edge; edge = edge->next_caller) {
      edge->caller->get_untransformed_body();
      // No target gives glibc's result for all of these.
      areExact &= edge->call_stmt && respell(edge->call_stmt, name) &&
                  !gimple_call_lhs(edge->call_stmt);
    }
  }
  return areExact;
}

} // namespace warpstack::gcc
