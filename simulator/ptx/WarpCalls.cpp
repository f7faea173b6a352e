// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Calls, returns and the hardware stack.
#include "ptx/Warp.h"

#include "core/SectorSet.h"
#include "core/Text.h"
#include "ptx/Block.h"
#include "ptx/Decode.h"
#include "ptx/FrameEstimate.h"

namespace gpusim::ptx {
namespace {

/// The least that a recursion is taken to save, where no cubin gives a size. An
/// estimate that was too low would add up there.
constexpr uint64_t recursiveCallBytes = 128;
/// Frames cost the host memory and stack, however small they are on the device.
constexpr uint32_t maxDepth = 8192;

bool isOnStack(const Function &function, const Frame *frame) {
  for (; frame; frame = frame->caller.get())
    if (frame->function == &function)
      return true;
  return false;
}

[[noreturn]] void failToMatch(const Function &callee, LaneMask lanes) {
  throw Fault(FaultKind::InvalidCall, firstLane(lanes),
              concat("the call does not match the parameters or result of ",
                     callee.name));
}

/// Counts what ptxas adds to a call: a store and a load for each word of the
/// frame that is not the function's own local memory.
void countSaves(Counters &counters, uint64_t bytes, LaneMask lanes) {
  constexpr unsigned wordBytes = 4;
  constexpr unsigned lanesPerSector = SectorSet::sectorBytes / wordBytes;
  uint64_t accesses = 2 * (bytes / wordBytes);
  counters.callSaveInstructions += accesses;
  for (; lanes != 0; lanes >>= lanesPerSector)
    if (lanes % laneBit(lanesPerSector) != 0)
      counters.callSaveSectors += accesses;
}

} // namespace

void Warp::checkStack(const Frame &frame, unsigned lane, uint64_t extra,
                      bool isDynamic) {
  uint64_t allocated =
      local.used[lane] - frame.pushed + std::min(extra, uint64_t{1} << 62);
  uint64_t needed = frame.stackBytes + allocated;
  // The driver makes room for whatever ptxas could add up in advance.
  uint64_t limit =
      *grid.launch.kernel->hasKnownStack && !frame.recursive && !isDynamic
          ? LocalMemory::maxBytes
          : grid.launch.stackLimit;
  if (frame.span + allocated > LocalMemory::end - LocalMemory::maxAlignment)
    needed = std::max(needed, frame.span + allocated);
  if (frame.depth > maxDepth)
    throw Fault(FaultKind::StackOverflow, lane,
                concat("hardware stack overflow: ", frame.function->name,
                       " is at call depth ", frame.depth,
                       ", and the simulator's limit is ", maxDepth));
  if (needed > limit)
    throw Fault(FaultKind::StackOverflow, lane,
                concat("hardware stack overflow: ", frame.function->name,
                       " at call depth ", frame.depth, " needs ", needed,
                       " bytes, and the limit is ", limit));
  uint64_t &peak = grid.environment.counters.hardwareStackPeak;
  peak = std::max(peak, needed);
}

std::shared_ptr<Frame> Warp::enter(const Function &function, LaneMask lanes,
                                   const Instruction *call) {
  const Code &code = decode(function, grid.environment.settings.seed);
  uint64_t localBytes = alignUp(code.localBytes, 8);
  const Frame *caller = current.frame.get();
  bool repeats = isOnStack(function, caller);
  uint64_t charge =
      function.frameBytes
          ? *function.frameBytes
          : std::max(estimateFrame(function),
                     localBytes + (repeats ? recursiveCallBytes : 0));
  auto frame = std::make_shared<Frame>(
      Frame{&function, &code, current.frame, call, 0, 0, charge,
            std::max(alignUp(charge, 8), localBytes), 0, repeats});
  if (caller) {
    frame->firstRow = caller->firstRow + caller->code->rows;
    frame->depth = caller->depth + 1;
    frame->stackBytes += caller->stackBytes;
    frame->span += caller->span;
    frame->pushed = caller->pushed;
    frame->recursive |= caller->recursive;
  }

  if (call && function.frameBytes > localBytes)
    countSaves(grid.environment.counters, charge - localBytes, lanes);

  unsigned deepest = firstLane(lanes);
  forEachLane(local.isUntouched() ? 0 : lanes, [&](unsigned lane) {
    if (local.used[lane] > local.used[deepest])
      deepest = lane;
  });
  checkStack(*frame, deepest, 0, false);

  if (size_t end = frame->firstRow + code.rows; end > registers.size())
    registers.resize(end);
  if (code.usesLocalMemory) {
    uint64_t gap = frame->span - frame->pushed - localBytes;
    frame->pushed = frame->span;
    // ptxas's frames have room for the padding that aligns their locals.
    uint64_t padding = std::max<uint64_t>(code.localAlignment, 8) - 8;
    bool isPadded = function.frameBytes >= localBytes + padding;
    Value *rows = &registers[frame->firstRow];
    Row &saved = write(rows[CallerStackRow], lanes);
    Row &base = write(rows[LocalBaseRow], lanes);
    bool uniform = true;
    forEachLane(lanes, [&](unsigned lane) {
      saved[lane] = local.pointer(lane);
      base[lane] =
          isPadded
              ? local.pushWithin(lane, gap, localBytes, code.localAlignment)
              : local.push(lane, gap, localBytes, code.localAlignment);
      uniform &= base[lane] == base[firstLane(lanes)];
    });
    if (uniform)
      assign(rows[LocalBaseRow], lanes, base[firstLane(lanes)]);
  }
  return frame;
}

void Warp::start() {
  current.frame = enter(*grid.launch.kernel, live, nullptr);
  current.next = current.frame->code->instructions.data();
  current.lanes = live;
}

void Warp::call(LaneMask lanes, const Instruction &call,
                const Function &callee) {
  const CallSite &site = current.frame->code->calls[call.immediate];
  if (callee.systemCall)
    return callSystem(lanes, site, callee);
  if (!callee.defined || callee.isKernel)
    throw Fault(FaultKind::InvalidCall, firstLane(lanes),
                concat(callee.name, " is not a device function with a body"));

  std::shared_ptr<Frame> frame = enter(callee, lanes, &call);
  const Code &code = *frame->code;
  if (site.argumentRows.size() != code.parameterRows ||
      site.resultRows.size() > code.resultRows)
    failToMatch(callee, lanes);
  // The registers may have moved.
  bind(*current.frame);
  Value *parameter = &registers[frame->firstRow + ResultRow + code.resultRows];
  for (uint32_t argument : site.argumentRows)
    copy(*parameter++, value({argument}), lanes);

  Path &path = split(lanes);
  path.next = code.instructions.data();
  path.frame = std::move(frame);
  interrupted = true;
}

void Warp::callSystem(LaneMask lanes, const CallSite &site,
                      const Function &callee) {
  const SystemCall &system = *callee.systemCall;
  if (site.argumentRows.size() != system.parameters)
    failToMatch(callee, lanes);
  forEachLane(lanes, [&](unsigned lane) {
    std::vector<uint64_t> arguments(system.parameters);
    for (unsigned i = 0; i < system.parameters; ++i)
      arguments[i] = value({site.argumentRows[i]})[lane];
    uint64_t result = system.run(*this, lane, arguments.data());
    if (!site.resultRows.empty())
      assign(value({site.resultRows[0]}), laneBit(lane), result);
  });
}

void Warp::leaveFunction(LaneMask lanes) {
  const Frame &frame = *current.frame;
  if (!frame.caller)
    return exit(lanes);
  if (frame.code->usesLocalMemory) {
    const Value &saved = value({CallerStackRow});
    forEachLane(lanes,
                [&](unsigned lane) { local.setPointer(lane, saved[lane]); });
  }
  const CallSite &site = frame.caller->code->calls[frame.call->immediate];
  Value *result = &value({ResultRow});
  for (uint32_t target : site.resultRows)
    copy(registers[frame.caller->firstRow + target], *result++, lanes);

  Path &path = split(lanes);
  path.next = frame.call + 1;
  path.frame = std::shared_ptr(frame.caller);
  interrupted = true;
}

} // namespace gpusim::ptx
