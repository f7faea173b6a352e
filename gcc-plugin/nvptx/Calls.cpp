// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/Calls.h"

#include "gcc-plugin/nvptx/Layout.h"

#include <algorithm>

namespace warpstack::gcc::nvptx {
namespace {

/// For a callee that cannot be looked up. It covers all of libm.
constexpr uint64_t UnknownLibraryBytes = 1024;

/// Even one of a constant size may be in a loop.
void addAllocation(CallNode &node, const Statement &statement) {
  node.unbounded = true;
  std::optional<int64_t> change = toInteger(statement.operands.back());
  if (change && statement.is("add") && *change < 0)
    node.frameBytes += -*change * (statement.inLanes ? WarpSize : 1);
}

void addCall(Calls &calls, size_t caller, const std::string &callee,
             bool inLanes) {
  if (callee.starts_with('%'))
    calls.addPointerCall(caller);
  calls.addCall(caller, callee);
  if (inLanes && !calls.numberOf(callee))
    calls.externalInLanes[caller].insert(callee);
}

void addFunction(Calls &calls, size_t caller, const Function &function,
                 const std::optional<SimdRegions> &regions) {
  CallNode &node = calls.graph[caller];
  node.frameBytes = function.frame.value_or(Frame{}).mostBytes();
  for (const Statement &statement : function.body) {
    size_t firstNew = node.calls.size();
    if (const Statement *call = statement.call())
      addCall(calls, caller, call->callee(), statement.inLanes);
    else if (movesStack(statement))
      addAllocation(node, statement);
    else if (statement.is("mov"))
      calls.addOutlinedCall(caller, statement.operands.back(), CallbackBytes);
    for (size_t added = firstNew;
         statement.inLanes && added < node.calls.size(); ++added)
      node.calls[added].copies = WarpSize;
  }
  // As if the regions were open at every call. They are small.
  if (regions && regions->needSlices)
    node.frameBytes += LaneTableBytes + WarpSize * regions->laneBytes;
}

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
  Calls calls(unit);
  for (size_t index = 0; index < functions.size(); ++index)
    calls.name(index, functions[index].name);
  for (size_t index = 0; index < functions.size(); ++index)
    addFunction(calls, index, functions[index], regions[index]);
  return calls;
}

uint64_t findLibraryBytes(const Calls &calls, size_t function,
                          Libraries &libraries) {
  std::set<std::string> names =
      calls.externalReachedFrom(calls.calleesInLanes(function));
  names.insert(calls.externalInLanes[function].begin(),
               calls.externalInLanes[function].end());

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
