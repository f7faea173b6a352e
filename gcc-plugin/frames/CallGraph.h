// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Cycles and stack bounds. Functions are numbered from zero.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace warpstack::gcc {

struct CallEdge {
  size_t callee = 0;
  /// False if the call goes through a pointer or a library.
  bool direct = true;
  /// The call needs `extraBytes`, and the callee's stack `copies` times.
  uint64_t extraBytes = 0;
  uint64_t copies = 1;
};

struct CallNode {
  uint64_t frameBytes = 0;
  /// It may take more than `frameBytes`, its callees apart.
  bool unbounded = false;
  std::vector<CallEdge> calls;
};

using CallGraph = std::vector<CallNode>;
using EdgeFilter = std::function<bool(const CallEdge &)>;

struct StackNeed {
  /// Along the deepest path that visits no function twice, or more. Saturates.
  uint64_t knownBytes = 0;
  bool unbounded = false;
  bool recursive = false;
};

/// The strongly connected components over the edges that `follow` accepts.
/// Callees come before their callers, and each component is sorted.
std::vector<std::vector<size_t>> findComponents(const CallGraph &graph,
                                                const EdgeFilter &follow);

/// Whether `accept` takes the caller and the edge of a call within a component.
bool hasEdge(const CallGraph &graph, const std::vector<size_t> &component,
             const std::function<bool(size_t, const CallEdge &)> &accept);

/// Whether each function is among `roots` or is called from one.
std::vector<bool> findReachable(const CallGraph &graph,
                                std::vector<size_t> roots);

/// What each function needs, its callees included.
std::vector<StackNeed> findStackNeeds(const CallGraph &graph);

} // namespace warpstack::gcc
