// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Who calls whom in a unit. A target reads the calls from its assembly.
#pragma once

#include "gcc-plugin/core/Unit.h"
#include "gcc-plugin/frames/CallGraph.h"

#include <map>

namespace warpstack::gcc {

class UnitCalls {
public:
  explicit UnitCalls(const Unit &unit);

  /// Says how the assembly spells a function. Names come before any call.
  void name(size_t function, const std::string &symbol);
  std::optional<size_t> numberOf(const std::string &symbol) const;

  void addCall(size_t caller, const std::string &callee);
  void addPointerCall(size_t caller);
  /// Whoever takes the address of an outlined function hands it to libgomp,
  /// which puts `libraryBytes` between the two. False if `symbol` is not one.
  bool addOutlinedCall(size_t caller, const std::string &symbol,
                       uint64_t libraryBytes);

  size_t unknownCallee() const { return graph.size() - 1; }
  /// The `external` of these functions, and of all that they reach.
  std::set<std::string> externalReachedFrom(std::vector<size_t> roots) const;
  /// Whether each function may run on a stack that grows: all but those that
  /// only kernels with a bound reach.
  std::vector<bool> findGrowing() const;

  /// A node for each function, in order. Then one for the callee of a pointer
  /// or a foreign function, which may call whatever has its address taken.
  CallGraph graph;
  /// For each node, the functions of other units that it calls.
  std::vector<std::set<std::string>> external;

private:
  const Unit *unit;
  std::map<std::string, size_t> numbers;
};

bool callsFileLibrary(const std::set<std::string> &callees);
bool callsHeap(const std::set<std::string> &callees);
/// Whether one may be in a device archive of the program's own, or call back.
bool callsUsersLibrary(const Unit &unit, const std::set<std::string> &callees);

} // namespace warpstack::gcc
