// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/frames/CallGraph.h"

#include <algorithm>

namespace warpstack::gcc {
namespace {

/// Tarjan's algorithm.
class ComponentFinder {
public:
  ComponentFinder(const CallGraph &graph, const EdgeFilter &follow)
      : graph(graph), follow(follow), depth(graph.size(), Unvisited) {}

  std::vector<std::vector<size_t>> run() {
    for (size_t node = 0; node < graph.size(); ++node)
      visit(node);
    return std::move(components);
  }

private:
  static constexpr size_t Unvisited = SIZE_MAX;
  static constexpr size_t Finished = SIZE_MAX - 1;

  /// Returns the lowest place in `open` that the node reaches.
  size_t visit(size_t node) {
    if (depth[node] != Unvisited)
      return depth[node];
    size_t lowest = depth[node] = open.size();
    open.push_back(node);
    for (const CallEdge &call : graph[node].calls)
      if (follow(call))
        lowest = std::min(lowest, visit(call.callee));
    if (lowest < depth[node])
      return lowest;

    auto &component =
        components.emplace_back(open.begin() + lowest, open.end());
    open.resize(lowest);
    std::ranges::sort(component);
    for (size_t member : component)
      depth[member] = Finished;
    return Finished;
  }

  const CallGraph &graph;
  const EdgeFilter &follow;
  std::vector<size_t> depth;
  std::vector<size_t> open;
  std::vector<std::vector<size_t>> components;
};

/// base + bytes * copies, saturated.
uint64_t addBytes(uint64_t base, uint64_t bytes, uint64_t copies = 1) {
  uint64_t sum = 0;
  if (__builtin_mul_overflow(bytes, copies, &sum) ||
      __builtin_add_overflow(sum, base, &sum))
    return UINT64_MAX;
  return sum;
}

} // namespace

std::vector<std::vector<size_t>> findComponents(const CallGraph &graph,
                                                const EdgeFilter &follow) {
  return ComponentFinder(graph, follow).run();
}

bool hasEdge(const CallGraph &graph, const std::vector<size_t> &component,
             const std::function<bool(size_t, const CallEdge &)> &accept) {
  for (size_t caller : component)
    for (const CallEdge &call : graph[caller].calls)
      if (std::ranges::binary_search(component, call.callee) &&
          accept(caller, call))
        return true;
  return false;
}

std::vector<bool> findReachable(const CallGraph &graph,
                                std::vector<size_t> roots) {
  std::vector<bool> reached(graph.size());
  while (!roots.empty()) {
    size_t node = roots.back();
    roots.pop_back();
    if (reached[node])
      continue;
    reached[node] = true;
    for (const CallEdge &call : graph[node].calls)
      roots.push_back(call.callee);
  }
  return reached;
}

std::vector<StackNeed> findStackNeeds(const CallGraph &graph) {
  std::vector<StackNeed> needs(graph.size());
  for (const std::vector<size_t> &component :
       findComponents(graph, [](const CallEdge &) { return true; })) {
    StackNeed need;
    uint64_t deepestCall = 0;
    for (size_t member : component) {
      need.knownBytes = addBytes(need.knownBytes, graph[member].frameBytes);
      need.unbounded |= graph[member].unbounded;
      for (const CallEdge &call : graph[member].calls) {
        // A member's own entry is still empty.
        const StackNeed &callee = needs[call.callee];
        bool inCycle = std::ranges::binary_search(component, call.callee);
        need.recursive |= inCycle || callee.recursive;
        need.unbounded |= inCycle || callee.unbounded;
        deepestCall =
            std::max(deepestCall,
                     addBytes(call.extraBytes, callee.knownBytes, call.copies));
      }
    }
    need.knownBytes = addBytes(need.knownBytes, deepestCall);
    for (size_t member : component)
      needs[member] = need;
  }
  return needs;
}

} // namespace warpstack::gcc
