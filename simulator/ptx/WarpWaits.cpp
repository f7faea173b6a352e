// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lanes that wait: for each other, or with their whole warp at a barrier.
#include "ptx/Warp.h"

#include "ptx/Block.h"

namespace gpusim::ptx {

/// Visits each path with its own registers bound.
template <typename Visitor>
void Warp::forEachPath(Visitor visit) {
  for (Path &path : parked) {
    if (path.lanes != 0) {
      bind(*path.frame);
      visit(path);
    }
  }
  bind(*current.frame);
  if (current.lanes != 0)
    visit(current);
}

void Warp::meetLanes(LaneMask lanes, LaneMask members) {
  const Instruction &instruction = current.last();
  if ((members & live) == lanes) {
    if (instruction.destinationCount != 0)
      grid.exchange = read(instruction, instruction.destinationCount);
    grid.exchangeMembers = lanes;
    instruction.inner(*this, instruction, lanes);
    return;
  }
  Path &path = split(lanes);
  path.wait = Path::ForLanes;
  path.awaited = members;
  interrupted = true;
  resolveMeeting(path);
}

void Warp::resolveMeeting(const Path &waiter) {
  LaneMask members = waiter.awaited;
  Handler operation = waiter.last().inner;
  LaneMask arrived = 0;
  forEachPath([&](const Path &path) {
    if (path.wait == Path::ForLanes && path.awaited == members &&
        path.last().inner == operation)
      arrived |= path.lanes;
  });
  if (arrived != (members & live))
    return;

  grid.exchangeMembers = arrived;
  forEachPath([&](const Path &path) {
    const Instruction &instruction = path.last();
    forEachLane(path.lanes & arrived, [&](unsigned lane) {
      grid.exchange[lane] =
          value(instruction, instruction.destinationCount)[lane];
    });
  });
  forEachPath([&](Path &path) {
    if (path.lanes & arrived) {
      operation(*this, path.last(), path.lanes);
      path.wait = Path::None;
    }
  });
}

void Warp::meetBarrier(LaneMask lanes, unsigned barrier) {
  Path &path = split(lanes);
  path.wait = Path::ForBarrier;
  path.awaited = barrier;
  interrupted = true;
  resolveBarrier(path);
}

void Warp::resolveBarrier(const Path &waiter) {
  Block::Arrival arrival{waiter.awaited, 0, false, 0, 0};
  forEachPath([&](const Path &path) {
    if (path.wait != Path::ForBarrier || path.awaited != arrival.barrier)
      return;
    const Instruction &instruction = path.last();
    const Operand *sources =
        &instruction.operands[instruction.destinationCount];
    arrival.threads = value(sources[1])[firstLane(path.lanes)];
    arrival.waits |= instruction.inner != nullptr;
    arrival.lanes |= path.lanes;
    if (instruction.destinationCount != 0)
      arrival.votes |= path.lanes & truth(sources[2]);
  });
  if (arrival.lanes != live)
    return;

  if (stores)
    stores->fence(Scope::Block);
  atBarrier = true;
  block.arrive(*this, arrival);
  if (!arrival.waits)
    leaveBarrier(0, 0);
}

void Warp::leaveBarrier(unsigned voters, unsigned votes) {
  atBarrier = false;
  grid.exchange[0] = voters;
  grid.exchange[1] = votes;
  forEachPath([&](Path &path) {
    if (Handler finish = path.last().inner)
      finish(*this, path.last(), path.lanes);
    path.wait = Path::None;
  });
}

/// Lanes that have exited are no longer waited for.
void Warp::resolveWaits() {
  for (const Path &path : parked) {
    if (path.wait == Path::ForLanes)
      resolveMeeting(path);
    else if (path.wait == Path::ForBarrier && !atBarrier)
      resolveBarrier(path);
  }
}

} // namespace gpusim::ptx
