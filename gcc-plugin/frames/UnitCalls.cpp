// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/frames/UnitCalls.h"

#include "entry-abi/FileSymbols.h"

#include <algorithm>

namespace warpstack::gcc {

UnitCalls::UnitCalls(const Unit &unit)
    : graph(unit.functions.size() + 1), external(graph.size()), unit(&unit) {
  graph.back().unbounded = true;
  external.back() = unit.addressedFunctions;
  for (size_t index = 0; index < unit.functions.size(); ++index)
    if (unit.functions[index].addressTaken && !unit.functions[index].outlined)
      graph.back().calls.push_back({.callee = index, .direct = false});
}

void UnitCalls::name(size_t function, const std::string &symbol) {
  numbers[symbol] = function;
}

std::optional<size_t> UnitCalls::numberOf(const std::string &symbol) const {
  auto known = numbers.find(symbol);
  return known == numbers.end() ? std::nullopt : std::optional(known->second);
}

void UnitCalls::addCall(size_t caller, const std::string &callee) {
  if (std::optional<size_t> number = numberOf(callee)) {
    graph[caller].calls.push_back({.callee = *number});
    return;
  }
  if (unit->foreignFunctions.contains(callee))
    addPointerCall(caller);
  // A task runs wherever some thread waits, on top of that thread's frames.
  graph[caller].unbounded |= callee.find("GOMP_task") != std::string::npos;
  external[caller].insert(callee);
}

void UnitCalls::addPointerCall(size_t caller) {
  graph[caller].calls.push_back({.callee = unknownCallee(), .direct = false});
}

bool UnitCalls::addOutlinedCall(size_t caller, const std::string &symbol,
                                uint64_t libraryBytes) {
  std::optional<size_t> number = numberOf(symbol);
  if (!number || !unit->functions[*number].outlined)
    return false;
  graph[caller].calls.push_back(
      {.callee = *number, .direct = false, .extraBytes = libraryBytes});
  return true;
}

std::set<std::string>
UnitCalls::externalReachedFrom(std::vector<size_t> roots) const {
  std::vector<bool> reached = findReachable(graph, std::move(roots));
  std::set<std::string> names;
  for (size_t node = 0; node < reached.size(); ++node)
    if (reached[node])
      names.insert(external[node].begin(), external[node].end());
  return names;
}

bool callsFileLibrary(const std::set<std::string> &callees) {
  return std::ranges::any_of(callees, [](const std::string &name) {
    return abi::fileLibrarySymbol(name, /*isVariable=*/false) == name;
  });
}

} // namespace warpstack::gcc
