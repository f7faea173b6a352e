// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/Calls.h"

#include "gcc-plugin/nvptx/Layout.h"

#include <algorithm>

namespace warpstack::gcc::nvptx {
namespace {

/// For a callee that cannot be looked up. It covers all of libm.
constexpr uint64_t UnknownLibraryBytes = 1024;

class CallFinder {
public:
  CallFinder(const Unit &unit, const std::vector<Function> &functions)
      : unit(unit), functions(functions) {
    size_t nodes = functions.size() + 1;
    calls.graph.resize(nodes);
    calls.external.resize(nodes);
    calls.externalInLanes.resize(nodes);
    calls.graph.back().unbounded = true;
    for (size_t index = 0; index < functions.size(); ++index) {
      numbers[functions[index].name] = index;
      const EmittedFunction &source = *functions[index].source;
      if (source.addressTaken && !source.outlined)
        calls.graph.back().calls.push_back({.callee = index, .direct = false});
    }
  }

  void addFunction(size_t caller, const std::optional<SimdRegions> &regions) {
    CallNode &node = calls.graph[caller];
    node.frameBytes = functions[caller].frame.value_or(Frame{}).mostBytes();
    uint64_t regionBytes = 0;
    if (regions && regions->needSlices)
      regionBytes = LaneTableBytes + WarpSize * regions->laneBytes;

    for (const Statement &statement : functions[caller].body) {
      size_t firstNew = node.calls.size();
      if (const Statement *call = statement.call())
        addCall(caller, call->callee(), statement.inLanes);
      else if (movesStack(statement))
        addAllocation(node, statement);
      else if (statement.is("mov"))
        addOutlinedCall(node, statement.operands.back());
      for (size_t added = firstNew;
           statement.inLanes && added < node.calls.size(); ++added)
        node.calls[added].copies = WarpSize;
    }
    // As if the regions were open at every call. They are small.
    node.frameBytes += regionBytes;
  }

  Calls calls;

private:
  void addCall(size_t caller, const std::string &callee, bool inLanes) {
    CallNode &node = calls.graph[caller];
    if (auto known = numbers.find(callee); known != numbers.end()) {
      node.calls.push_back({.callee = known->second});
      return;
    }
    bool throughPointer = callee.starts_with('%');
    if (throughPointer || unit.foreignFunctions.contains(callee))
      node.calls.push_back({.callee = calls.unknownCallee(), .direct = false});
    // A task runs wherever some thread waits, on top of that thread's frames.
    node.unbounded |= callee.starts_with("GOMP_task");
    calls.external[caller].insert(callee);
    if (inLanes)
      calls.externalInLanes[caller].insert(callee);
  }

  /// Even one of a constant size may be in a loop.
  static void addAllocation(CallNode &node, const Statement &statement) {
    node.unbounded = true;
    std::optional<int64_t> change = toInteger(statement.operands.back());
    if (change && statement.is("add") && *change < 0)
      node.frameBytes += -*change * (statement.inLanes ? WarpSize : 1);
  }

  /// Whoever takes the address of an outlined function hands it to libgomp.
  void addOutlinedCall(CallNode &node, const std::string &operand) {
    auto known = numbers.find(operand);
    if (known != numbers.end() && functions[known->second].source->outlined)
      node.calls.push_back({.callee = known->second,
                            .direct = false,
                            .extraBytes = CallbackBytes});
  }

  const Unit &unit;
  const std::vector<Function> &functions;
  std::map<std::string, size_t> numbers;
};

} // namespace

std::vector<size_t> Calls::calleesInLanes(size_t function) const {
  std::vector<size_t> callees;
  for (const CallEdge &call : graph[function].calls)
    if (call.copies > 1)
      callees.push_back(call.callee);
  return callees;
}

Calls findCalls(const Unit &unit, const std::vector<Function> &functions,
                const std::vector<std::optional<SimdRegions>> &regions) {
  CallFinder finder(unit, functions);
  for (size_t index = 0; index < functions.size(); ++index)
    finder.addFunction(index, regions[index]);
  return std::move(finder.calls);
}

uint64_t findLibraryBytes(const Calls &calls, size_t function,
                          Libraries &libraries) {
  std::set<std::string> names = calls.externalInLanes[function];
  std::vector<bool> reached =
      findReachable(calls.graph, calls.calleesInLanes(function));
  for (size_t node = 0; node < reached.size(); ++node)
    if (reached[node])
      names.insert(calls.external[node].begin(), calls.external[node].end());

  uint64_t bytes = 0;
  for (const std::string &name : names) {
    std::optional<uint64_t> known;
    if (!name.starts_with('%'))
      known = libraries.stackBytes(name);
    bytes = std::max(bytes, known.value_or(UnknownLibraryBytes));
  }
  return bytes;
}

} // namespace warpstack::gcc::nvptx
