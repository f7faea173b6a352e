// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/Guards.h"

#include <algorithm>

namespace warpstack::gcc::nvptx {
namespace {

/// Whether each node is in a cycle that is more than one loop.
std::vector<bool> findCycles(const CallGraph &graph,
                             const std::vector<std::optional<size_t>> &loopOf) {
  std::vector<bool> inCycle(graph.size());
  for (const std::vector<size_t> &cycle :
       findComponents(graph, [](const CallEdge &) { return true; }))
    if (hasEdge(graph, cycle, [&](size_t caller, const CallEdge &call) {
          return !call.direct || !loopOf[caller] ||
                 loopOf[caller] != loopOf[call.callee];
        }))
      for (size_t member : cycle)
        inCycle[member] = true;
  return inCycle;
}

/// Without the calls that the types of pointers rule out, and those of our own
/// libraries, which call nothing back.
CallGraph findLikelyCalls(const Unit &unit, const Calls &calls,
                          const CallGraph &pointerCalls) {
  CallGraph graph = calls.graph;
  for (size_t node = 0; node < pointerCalls.size(); ++node) {
    std::vector<CallEdge> &edges = graph[node].calls;
    if (!callsUsersLibrary(unit, calls.external[node]))
      std::erase_if(edges, [&](const CallEdge &call) {
        return call.callee == calls.unknownCallee();
      });
    std::ranges::copy(pointerCalls[node].calls, std::back_inserter(edges));
  }
  return graph;
}

/// A region inside a region is a recursion of libgomp's, and no cycle of ours.
std::vector<bool> findNestedRegions(const Calls &calls) {
  std::vector<bool> startsRegion;
  std::vector<size_t> bodies;
  for (size_t node = 0; node < calls.graph.size(); ++node) {
    startsRegion.push_back(
        std::ranges::any_of(calls.external[node], [](const std::string &name) {
          return name.starts_with("GOMP_parallel");
        }));
    for (const CallEdge &call : calls.graph[node].calls)
      if (startsRegion.back() && !call.direct &&
          call.callee != calls.unknownCallee())
        bodies.push_back(call.callee);
  }
  std::vector<bool> nests = findReachable(calls.graph, bodies);
  for (size_t node = 0; node < nests.size(); ++node)
    nests[node] = nests[node] && startsRegion[node];
  return nests;
}

} // namespace

std::vector<Guard>
chooseGuards(const Unit &unit, const Calls &calls,
             const CallGraph &pointerCalls,
             const std::vector<std::optional<size_t>> &loopOf) {
  std::vector<bool> mayRecurse = findCycles(calls.graph, loopOf);
  std::vector<bool> recurses =
      findCycles(findLikelyCalls(unit, calls, pointerCalls), loopOf);
  std::vector<bool> nests = findNestedRegions(calls);
  // Only a runtime of ours says how large the hardware stack is.
  bool canGuard = unit.options.tagged();
  std::vector<Guard> guards(calls.graph.size(), Guard::None);
  for (size_t node = 0; node < unit.functions.size(); ++node) {
    if (recurses[node])
      remark(unit, unit.functions[node],
             std::string("may recurse on the hardware stack, with ") +
                 (canGuard ? "a guard" : "no guard"));
    if (canGuard && recurses[node])
      guards[node] = Guard::Recursion;
    else if (canGuard && (mayRecurse[node] || nests[node]))
      guards[node] = Guard::Precaution;
  }
  return guards;
}

} // namespace warpstack::gcc::nvptx
