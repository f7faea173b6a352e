// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Calls.h"

namespace gpusim::ptx {
namespace {

Prototype prototypeOf(size_t results, size_t parameters) {
  return parameters << 8 | results;
}

const Function *withBody(const Symbol *symbol) {
  return symbol && symbol->isFunction && symbol->defined
             ? static_cast<const Function *>(symbol)
             : nullptr;
}

/// If a list in parentheses starts at `at`, passes and counts it.
size_t skipList(std::span<const Token> body, size_t &at) {
  while (at < body.size() &&
         (body[at].text == "," || body[at].kind == Token::Directive))
    ++at;
  if (at >= body.size() || body[at].text != "(")
    return 0;
  size_t items = 0;
  for (++at; at < body.size() && body[at].text != ")"; ++at)
    items += body[at].text != ",";
  at += at + 1 < body.size() && body[at + 1].text == "," ? 2 : 1;
  return items;
}

} // namespace

CallGraph::CallGraph(const std::deque<Unit> &units) {
  for (const Unit &unit : units) {
    for (const Function &function : unit.functions)
      if (function.defined)
        addBody(function);
    for (const Variable &variable : unit.variables)
      for (const Variable::Relocation &relocation : variable.relocations)
        addTarget(relocation.target);
  }
  resolveCalls();
}

void CallGraph::addTarget(const Symbol *symbol) {
  if (const Function *function = withBody(symbol);
      function && !function->isKernel)
    targets[prototypeOf(function->results.size(), function->parameters.size())]
        .push_back(function);
}

void CallGraph::addBody(const Function &function) {
  all.push_back(&function);
  Calls &own = calls[&function];
  std::span<const Token> body = function.body;
  for (size_t at = 0; at < body.size(); ++at) {
    std::string_view text = body[at].text;
    if (body[at].kind != Token::Word || text[0] == '%')
      continue;
    if (!isCall(body[at])) {
      addTarget(function.unit->find(text));
      continue;
    }
    size_t results = skipList(body, ++at);
    if (at >= body.size())
      break;
    const Symbol *named = function.unit->find(body[at].text);
    size_t next = at + 1;
    if (!named)
      own.prototypes.push_back(prototypeOf(results, skipList(body, next)));
    else if (const Function *callee = withBody(named))
      own.callees.push_back(callee);
  }
}

/// From the leaves up. What is left over waits on a cycle. A prototype's list
/// of targets is a node too.
void CallGraph::resolveCalls() {
  std::unordered_multimap<const void *, const void *> callers;
  auto addCall = [&](const void *caller, const void *callee) {
    ++unresolvedCalls[caller];
    unresolvedCalls.try_emplace(callee);
    callers.emplace(callee, caller);
  };
  for (const auto &[function, own] : calls) {
    unresolvedCalls.try_emplace(function);
    for (const Function *callee : own.callees)
      addCall(function, callee);
    for (Prototype prototype : own.prototypes)
      addCall(function, &targets[prototype]);
  }
  for (const auto &[prototype, functions] : targets)
    for (const Function *function : functions)
      addCall(&functions, function);

  std::vector<const void *> resolved;
  for (auto [node, count] : unresolvedCalls)
    if (count == 0)
      resolved.push_back(node);
  while (!resolved.empty()) {
    auto [edge, end] = callers.equal_range(resolved.back());
    resolved.pop_back();
    for (; edge != end; ++edge)
      if (--unresolvedCalls[edge->second] == 0)
        resolved.push_back(edge->second);
  }
}

} // namespace gpusim::ptx
