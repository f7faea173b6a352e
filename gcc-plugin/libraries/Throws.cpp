// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/libraries/Throws.h"

#include "entry-abi/ThrowSymbols.h"
#include "gcc-plugin/core/Names.h"

#include "gcc-plugin/core/Gcc.h"

namespace warpstack::gcc {
namespace {

/// Nothing after the call is reached any more.
void stopAt(gimple *call, const std::string &type, location_t location) {
  if (!type.empty()) {
    expanded_location place = expand_location(location);
    std::string message = "warpstack: " + (abi::ThrowWords + type);
    if (place.file)
      message +=
          std::string(" at ") + place.file + ":" + std::to_string(place.line);
    insertBefore(
        call, buildCall(BUILT_IN_PUTS, build_string_literal(message.size() + 1,
                                                            message.c_str())));
  }
  gcall *stop = buildCall(BUILT_IN_ABORT);
  gimple_call_set_ctrl_altering(stop, true);
  insertBefore(call, stop);
  remove_edge(split_block(gimple_bb(stop), stop));
}

/// The call that throws what `allocation` makes room for, or null.
gimple *findThrow(gimple *allocation, const std::vector<gimple *> &statements) {
  for (gimple *statement : statements)
    if (externalCalleeName(statement) == "__cxa_throw" &&
        gimple_call_arg(statement, 0) == gimple_call_lhs(allocation))
      return statement;
  return nullptr;
}

std::string typeThrownBy(const gimple *thrower) {
  constexpr std::string_view Words = "typeinfo for ";
  tree address = thrower ? gimple_call_arg(thrower, 1) : NULL_TREE;
  std::string name = address && TREE_CODE(address) == ADDR_EXPR &&
                             VAR_P(TREE_OPERAND(address, 0))
                         ? readableName(assemblerName(TREE_OPERAND(address, 0)))
                         : "";
  return name.starts_with(Words) ? name.substr(Words.size()) : "an exception";
}

unsigned finish(function *body) {
  free_dominance_info(CDI_DOMINATORS);
  delete_unreachable_blocks();
  return finishChangingEdges(body);
}

} // namespace

unsigned stopAtThrows(function *body) {
  std::vector<gimple *> statements = statementsOf(body);
  bool changed = false;
  for (gimple *statement : statements) {
    if (externalCalleeName(statement) != "__cxa_allocate_exception")
      continue;
    gimple *thrower = findThrow(statement, statements);
    stopAt(statement, typeThrownBy(thrower),
           gimple_location(thrower ? thrower : statement));
    changed = true;
  }
  return changed ? finish(body) : 0;
}

unsigned abortInsteadOfThrowing(function *body) {
  bool changed = false;
  for (gimple *statement : statementsOf(body)) {
    // The program's own exceptions have constructors that nothing calls now.
    std::string callee = externalCalleeName(statement);
    if (!abi::onlyFails(callee) && !abi::belongsToException(callee))
      continue;
    stopAt(statement,
           abi::onlyFails(callee) ? abi::typeThrownBy(callee)
                                  : "a standard exception",
           gimple_location(statement));
    changed = true;
  }
  return changed ? finish(body) : 0;
}

} // namespace warpstack::gcc
