// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Block.h"

#include "core/Text.h"
#include "ptx/Windows.h"

namespace gpusim::ptx {

Block::Block(Grid &grid, uint64_t index, const Placement &placement)
    : grid(grid), index(index), placement(placement),
      sharedBase(sharedWindows.base(index)),
      shared(grid.launch.program->sharedExtent() +
             grid.launch.dynamicSharedBytes),
      stores(Scope::Block, &grid.stores) {
  for (unsigned warp = 0; warp < grid.launch.footprint.warps; ++warp) {
    grid.makeReady(warps.emplace_back(*this, warp));
    live |= WarpMask{1} << warp;
  }
}

Block::~Block() {
  grid.environment.residency.release(placement, grid.launch.footprint);
}

void Block::arrive(Warp &warp, const Arrival &arrival) {
  Barrier &barrier = barriers[arrival.barrier];
  unsigned expected =
      arrival.threads != 0 ? arrival.threads / warpSize : warps.size();
  if (barrier.arrivedWarps != 0 && barrier.expectedWarps != expected)
    throw Fault(FaultKind::IllegalInstruction, firstLane(arrival.lanes),
                concat("warps disagree on how many threads barrier ",
                       arrival.barrier, " waits for"));
  barrier.expectedWarps = expected;
  ++barrier.arrivedWarps;
  barrier.voters += std::popcount(arrival.lanes);
  barrier.votes += std::popcount(arrival.votes);
  if (arrival.waits)
    barrier.waiting |= WarpMask{1} << warp.index;
  releaseIfComplete(barrier);
}

void Block::releaseIfComplete(Barrier &barrier) {
  // A barrier that waits only for threads that have exited is released.
  bool complete =
      barrier.arrivedWarps >= barrier.expectedWarps ||
      (barrier.waiting == live && barrier.expectedWarps <= warps.size());
  if (!complete)
    return;
  for (WarpMask rest = barrier.waiting; rest != 0; rest &= rest - 1) {
    Warp &warp = warps[std::countr_zero(rest)];
    warp.leaveBarrier(barrier.voters, barrier.votes);
    if (suspended >> warp.index & 1)
      grid.makeReady(warp);
  }
  suspended &= ~barrier.waiting;
  barrier = {};
}

std::string Block::describeBarriers() const {
  std::string text;
  for (unsigned number = 0; number < barrierCount; ++number)
    if (const Barrier &barrier = barriers[number]; barrier.waiting != 0)
      text += concat("\n  barrier ", number, " has ", barrier.arrivedWarps,
                     " of ", barrier.expectedWarps, " warps");
  return text;
}

bool Block::suspend(Warp &warp) {
  WarpMask bit = WarpMask{1} << warp.index;
  if (warp.liveLanes() != 0) {
    suspended |= bit;
  } else {
    live &= ~bit;
    for (Barrier &barrier : barriers)
      if (barrier.waiting != 0)
        releaseIfComplete(barrier);
    // In the weak-memory mode, stores outlive the thread that made them.
    if (warp.stores && !warp.stores->isDrained())
      grid.makeReady(warp);
    else
      finished |= bit;
  }
  if (live != 0 && suspended == live)
    warps[std::countr_zero(live)].failInDeadlock(
        "every thread of the block waits for others that will never arrive");
  return static_cast<size_t>(std::popcount(finished)) == warps.size();
}

} // namespace gpusim::ptx
