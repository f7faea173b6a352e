// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/Counters.h"
#include "core/Residency.h"
#include "core/RunQueue.h"
#include "core/Scheduler.h"
#include "gcn/CodeObject.h"
#include "gcn/Wave.h"

#include <deque>
#include <list>

namespace gpusim::gcn {

/// A kernel dispatch packet, as the HSA specification lays it out.
struct DispatchPacket {
  uint16_t header;
  uint16_t setup;
  std::array<uint16_t, 3> groupSize;
  uint16_t reserved0;
  std::array<uint32_t, 3> gridSize;
  uint32_t privateBytes;
  uint32_t groupBytes;
  uint64_t kernelObject;
  uint64_t arguments;
  uint64_t reserved1;
  uint64_t completionSignal;
};

struct Launch {
  DispatchPacket packet;
  uint64_t packetAddress;
  uint64_t queueAddress;
  uint64_t id;
  std::shared_ptr<CodeObject> code;
  /// The three work-item numbers share one register, as on gfx90a.
  bool packsItemIds;
  uint64_t seed;

  Counters &counters;
  AddressSpace &memory;
  Residency &residency;
  uint64_t &nanoseconds;
  Owner owner;
};

struct Workgroup {
  std::array<uint32_t, 3> id;
  /// Smaller than the packet says, at the far edges of the grid.
  std::array<uint32_t, 3> size;
  Placement placement;
  Storage memory;
  std::deque<Wave> waves;
  unsigned liveWaves = 0;
  std::vector<Wave *> atBarrier;
  std::list<Workgroup>::iterator position;
};

/// A running kernel.
class Dispatch {
public:
  static constexpr Resources computeUnit{32, 32, 32, 64 << 10};
  static constexpr unsigned maxGroupSize = 1024;

  /// Throws Fault if the packet is invalid.
  explicit Dispatch(Launch request);
  Dispatch(const Dispatch &) = delete;
  ~Dispatch();

  /// Runs some waves for a moment. Throws Fault.
  Progress advance();

  const Launch launch;
  KernelDescriptor descriptor{};

private:
  uint64_t groupsAlong(unsigned axis) const;
  void admitGroups();
  void endTurn(Wave &wave);

  Random random;
  Resources footprint{};
  uint64_t groups = 1;
  uint64_t admitted = 0;
  std::list<Workgroup> resident;
  RunQueue<Wave> runnable;
};

} // namespace gpusim::gcn
