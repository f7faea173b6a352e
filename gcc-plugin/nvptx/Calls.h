// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Who calls whom in a unit, as its PTX shows it.
#pragma once

#include "gcc-plugin/frames/UnitCalls.h"
#include "gcc-plugin/nvptx/lanes/LaneCopies.h"
#include "gcc-plugin/nvptx/lanes/Lanes.h"
#include "gcc-plugin/nvptx/libraries/Libraries.h"

namespace warpstack::gcc::nvptx {

struct Calls : UnitCalls {
  explicit Calls(const Unit &unit)
      : UnitCalls(unit), externalInLanes(graph.size()) {}

  /// Those of each node's `external` that it calls from a simd region.
  std::vector<std::set<std::string>> externalInLanes;

  /// The functions that a simd region of `function` calls itself.
  std::vector<size_t> calleesInLanes(size_t function) const;
};

/// `regions` has an element for each function.
Calls findCalls(const Unit &unit, const std::vector<Function> &functions,
                const std::vector<std::optional<SimdRegions>> &regions);

/// Reports an error for each prebuilt callee that the red zone may not hold.
void checkLibraryCalls(const Calls &calls, const Unit &unit,
                       Libraries &libraries);

/// Makes the function's simd regions, or all of it if it `runsInLanes`, call
/// copies where they must. Gives the most local memory that one takes.
uint64_t callCopiesFromLanes(const Calls &calls, Function &function,
                             bool runsInLanes, Libraries &libraries,
                             LaneCopies &copies);

/// The most stack that prebuilt code takes below a simd region of `function`.
uint64_t findLibraryBytes(const Calls &calls, size_t function,
                          Libraries &libraries);

/// Reports each function that the unit declares otherwise than the libraries
/// define it. The linker would not, and the image would fail as it loads.
void checkDeclarations(const Unit &unit, Libraries &libraries);

} // namespace warpstack::gcc::nvptx
