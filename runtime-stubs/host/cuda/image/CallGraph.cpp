// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/cuda/image/CallGraph.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <unordered_set>

namespace warpstack::cuda {
namespace {

/// Tarjan's search, which meets each group of nodes that all reach each other
/// after the groups that it calls.
class Measurement {
public:
  explicit Measurement(const std::vector<CallNode> &nodes)
      : nodes(nodes), depths(nodes.size()), lowest(nodes.size(), Unseen) {}

  std::vector<CallDepth> run() {
    for (size_t root = 0; root < nodes.size(); ++root)
      if (lowest[root] == Unseen)
        search(root);
    return std::move(depths);
  }

private:
  static constexpr size_t Unseen = SIZE_MAX - 1;
  static constexpr size_t Measured = SIZE_MAX;

  void search(size_t root) {
    struct Visit {
      size_t node, position, nextCallee;
    };
    std::vector<Visit> path;
    auto enter = [&](size_t node) {
      path.push_back({node, lowest[node] = open.size(), 0});
      open.push_back(node);
    };
    for (enter(root); !path.empty();) {
      auto &[node, position, next] = path.back();
      const std::vector<size_t> &callees = nodes[node].callees;
      if (next == callees.size()) {
        if (lowest[node] == position)
          closeGroup(position);
        path.pop_back();
      } else if (lowest[callees[next]] == Unseen) {
        enter(callees[next]);
      } else {
        lowest[node] = std::min(lowest[node], lowest[callees[next++]]);
      }
    }
  }

  void closeGroup(size_t position) {
    std::span group = std::span(open).subspan(position);
    CallDepth depth;
    uint64_t within = bytesWithin(group);
    for (size_t node : group)
      for (size_t callee : nodes[node].callees) {
        CallDepth below =
            isOpen(callee) ? CallDepth{0, true, within, nodes[node].frameBytes}
                           : depths[callee];
        depth = {std::max(depth.bytes, below.bytes),
                 depth.reachesCycle || below.reachesCycle,
                 std::max(depth.cycleBytes, below.cycleBytes),
                 std::max(depth.cycleFrameBytes, below.cycleFrameBytes)};
      }
    depth.bytes += within;
    for (size_t node : group) {
      depths[node] = depth;
      lowest[node] = Measured;
    }
    open.resize(position);
  }

  /// A program may have thousands of functions that only pointers lead to, as
  /// OpenMP's regions are. A path has the one that it starts in, and one more
  /// for each function that calls through a pointer.
  uint64_t bytesWithin(std::span<const size_t> group) const {
    std::unordered_set<size_t> calledByName;
    size_t entries = 1;
    for (size_t node : group) {
      if (nodes[node].isPointer)
        continue;
      bool usesPointer = false;
      for (size_t callee : nodes[node].callees) {
        calledByName.insert(callee);
        usesPointer |= nodes[callee].isPointer && isOpen(callee);
      }
      entries += usesPointer;
    }
    uint64_t bytes = 0;
    std::vector<uint64_t> others;
    for (size_t node : group) {
      if (calledByName.contains(node))
        bytes += nodes[node].frameBytes;
      else
        others.push_back(nodes[node].frameBytes);
    }
    std::ranges::sort(others, std::greater());
    others.resize(std::min(others.size(), entries));
    return std::accumulate(others.begin(), others.end(), bytes);
  }

  bool isOpen(size_t node) const { return lowest[node] != Measured; }

  const std::vector<CallNode> &nodes;
  std::vector<CallDepth> depths;
  /// The earliest position in `open` that each node is known to reach.
  std::vector<size_t> lowest;
  std::vector<size_t> open;
};

} // namespace

std::vector<CallDepth> measureCalls(const std::vector<CallNode> &nodes) {
  return Measurement(nodes).run();
}

} // namespace warpstack::cuda
