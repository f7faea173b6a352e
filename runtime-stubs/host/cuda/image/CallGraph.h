// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How deep calls can take the hardware stack.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace warpstack::cuda {

/// A function, or a kind of pointer whose callees are all that it may lead to.
struct CallNode {
  uint64_t frameBytes = 0;
  std::vector<size_t> callees;
  bool isPointer = false;
};

struct CallDepth {
  /// At least that of the deepest path on which no function comes twice.
  uint64_t bytes = 0;
  bool reachesCycle = false;
  /// The same for one trip round any of those cycles, and their largest frame.
  uint64_t cycleBytes = 0;
  uint64_t cycleFrameBytes = 0;
};

/// One for each node. Takes time nearly in proportion to the graph.
std::vector<CallDepth> measureCalls(const std::vector<CallNode> &nodes);

} // namespace warpstack::cuda
