// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Who calls whom in a unit, as its PTX shows it.
#pragma once

#include "gcc-plugin/CallGraph.h"
#include "gcc-plugin/nvptx/Lanes.h"
#include "gcc-plugin/nvptx/Libraries.h"

namespace warpstack::gcc::nvptx {

struct Calls {
  /// A node for each function, in order. Then one for the callee of a pointer
  /// or a foreign function, which may call whatever has its address taken.
  CallGraph graph;
  /// For each node, the functions of other units that it calls: all of them,
  /// and those that it calls from a simd region.
  std::vector<std::set<std::string>> external;
  std::vector<std::set<std::string>> externalInLanes;

  size_t unknownCallee() const { return graph.size() - 1; }
  /// The functions that a simd region of `function` calls itself.
  std::vector<size_t> calleesInLanes(size_t function) const;
};

/// `regions` has an element for each function.
Calls findCalls(const Unit &unit, const std::vector<Function> &functions,
                const std::vector<std::optional<SimdRegions>> &regions);

/// The most stack that prebuilt code takes below a simd region of `function`.
uint64_t findLibraryBytes(const Calls &calls, size_t function,
                          Libraries &libraries);

} // namespace warpstack::gcc::nvptx
