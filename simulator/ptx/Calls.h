// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The static call graph, from which a driver sizes the hardware stack.
#pragma once

#include "ptx/Unit.h"

#include <map>

namespace gpusim::ptx {

/// Stands for the numbers of results and parameters. A pointer may lead to any
/// function with the same whose address is taken.
using Prototype = uint32_t;

inline bool isCall(const Token &token) {
  return token.text == "call" || token.text.starts_with("call.");
}

/// Of units that have been linked.
class CallGraph {
public:
  struct Calls {
    std::vector<const Function *> callees;
    std::vector<Prototype> prototypes;
  };

  explicit CallGraph(const std::deque<Unit> &units);

  /// Those that have a body, in the order of the text.
  const std::vector<const Function *> &functions() const { return all; }
  const Calls &callsOf(const Function &function) const {
    return calls.at(&function);
  }
  const std::map<Prototype, std::vector<const Function *>> &
  pointerTargets() const {
    return targets;
  }

  bool reachesCycle(const Function &function) const {
    return unresolvedCalls.at(&function) != 0;
  }

private:
  void addBody(const Function &function);
  void addTarget(const Symbol *symbol);
  void resolveCalls();

  std::vector<const Function *> all;
  std::unordered_map<const Function *, Calls> calls;
  std::map<Prototype, std::vector<const Function *>> targets;
  /// The calls whose depth cannot be added up.
  std::unordered_map<const void *, size_t> unresolvedCalls;
};

} // namespace gpusim::ptx
