// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/nvptx/Calls.h"

#include "gcc-plugin/nvptx/Layout.h"

#include <algorithm>

namespace warpstack::gcc::nvptx {
namespace {

/// For what a function of a device archive, whose own frames have checks, may
/// call in turn.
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

void redirectCall(Statement &block, const std::string &callee) {
  const Statement &call = *block.call();
  size_t at = block.text.find(call.text) + call.text.rfind(" " + call.callee());
  std::string text = block.text;
  text.replace(at + 1, call.callee().size(), callee);
  bool inLanes = block.inLanes;
  block = parse(text)[0];
  block.inLanes = inLanes;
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

void checkLibraryCalls(const Calls &calls, const Unit &unit,
                       Libraries &libraries) {
  for (size_t index = 0; index < unit.functions.size(); ++index) {
    const EmittedFunction &caller = unit.functions[index];
    std::set<std::string> callees = calls.external[index];
    if (caller.callsPointer)
      callees.insert(unit.addressedFunctions.begin(),
                     unit.addressedFunctions.end());
    for (const std::string &callee : callees) {
      std::optional<LibraryStack> stack = libraries.measure(callee);
      if (stack && stack->obstacle.empty() &&
          stack->bytes > redZoneBytes(unit.options.release))
        stack->obstacle = "its frames do not fit the red zone";
      if (stack && !stack->obstacle.empty())
        reportError(caller, "it calls " + callee + ", and " + stack->obstacle);
    }
  }
}

void checkDeclarations(const Unit &unit, Libraries &libraries) {
  constexpr std::string_view Marker = "// BEGIN GLOBAL FUNCTION DECL: ";
  for (std::string_view rest = unit.closingText; !rest.empty();) {
    std::string_view line = trim(takeLine(rest));
    if (!line.starts_with(Marker))
      continue;
    std::string name(line.substr(Marker.size()));
    std::optional<Signature> defined = libraries.signatureOf(name);
    if (!defined || *defined == readSignature(rest, name))
      continue;
    reportUnitError("the device's library defines " + name +
                    " with other arguments or another result than the program "
                    "gives it, so the driver would refuse the image");
  }
}

uint64_t callCopiesFromLanes(const Calls &calls, Function &function,
                             bool runsInLanes, Libraries &libraries,
                             LaneCopies &copies) {
  uint64_t localBytes = 0;
  for (Statement &statement : function.body) {
    const Statement *call = statement.call();
    if (!call || !(runsInLanes || statement.inLanes))
      continue;
    std::string callee = call->callee();
    if (calls.numberOf(callee) ||
        libraries.laneUseOf(callee) != Libraries::LaneUse::ThroughCopy)
      continue;
    std::string copy = copies.add(callee);
    if (copy.empty())
      reportError(*function.source,
                  "its simd lanes need " + callee +
                      " from GCC's libraries for OpenACC, which lack it");
    // The two builds have the same frames.
    localBytes = std::max(localBytes, libraries.measure(callee)->bytes);
    redirectCall(statement, copy);
  }
  return localBytes;
}

uint64_t findLibraryBytes(const Calls &calls, size_t function,
                          Libraries &libraries) {
  std::set<std::string> names =
      calls.externalReachedFrom(calls.calleesInLanes(function));
  names.insert(calls.externalInLanes[function].begin(),
               calls.externalInLanes[function].end());

  uint64_t bytes = 0;
  for (const std::string &name : names) {
    if (libraries.laneUseOf(name) == Libraries::LaneUse::ThroughCopy)
      continue;
    std::optional<LibraryStack> known = libraries.measure(name);
    bytes = std::max(bytes, known ? known->bytes : UnknownLibraryBytes);
  }
  return bytes;
}

} // namespace warpstack::gcc::nvptx
