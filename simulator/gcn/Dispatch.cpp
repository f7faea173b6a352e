// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/Dispatch.h"

namespace gpusim::gcn {

Dispatch::Dispatch(Launch request)
    : launch(std::move(request)),
      declaredRegisters(launch.descriptor.registers(launch.device.processor)),
      random(Random(launch.settings.seed).next() + launch.id) {
  const DispatchPacket &packet = launch.packet;
  uint64_t items = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    items *= packet.groupSize[axis];
    groups *= groupsAlong(axis);
  }
  unsigned lanes = launch.descriptor.lanes();
  auto waves = static_cast<unsigned>((items + lanes - 1) / lanes);
  footprint = {1, waves, waves, packet.groupBytes};

  uint64_t &peak = launch.counters.hardwareStackPeak;
  peak = std::max<uint64_t>(peak, packet.privateBytes);
  ++launch.counters.launches;
  admitGroups();
  launch.device.running.insert(this);
}

Dispatch::~Dispatch() {
  launch.device.running.erase(this);
  launch.device.stores.fence(Scope::System);
  for (uint64_t base : scratchBases)
    launch.memory.release(base);
  for (const Workgroup &group : resident)
    launch.device.residency.release(group.placement, footprint);
}

uint64_t Dispatch::groupsAlong(unsigned axis) const {
  uint64_t size = launch.packet.groupSize[axis];
  return (launch.packet.gridSize[axis] + size - 1) / size;
}

void Dispatch::admitGroups() {
  while (admitted < groups) {
    std::optional<Placement> placement =
        launch.device.residency.claim(footprint);
    if (!placement)
      return;
    Workgroup &group = resident.emplace_back();
    group.position = std::prev(resident.end());
    group.placement = *placement;
    group.memory = Storage(launch.packet.groupBytes);
    if (launch.settings.weakMemory)
      group.cache = std::make_unique<Cache>(launch.device.stores,
                                            launch.descriptor.computeUnits(),
                                            launch.device.processor.isRdna());
    uint64_t index = group.serial = admitted++;
    unsigned items = 1;
    for (unsigned axis = 0; axis < 3; ++axis) {
      uint32_t full = launch.packet.groupSize[axis];
      group.id[axis] = index % groupsAlong(axis);
      group.size[axis] =
          std::min(full, launch.packet.gridSize[axis] - group.id[axis] * full);
      index /= groupsAlong(axis);
      items *= group.size[axis];
    }
    for (; group.liveWaves * launch.descriptor.lanes() < items;
         ++group.liveWaves)
      runnable.add(group.waves.emplace_back(*this, group, group.liveWaves));
  }
}

Scratch Dispatch::takeScratch() {
  if (!spareScratch.empty()) {
    Scratch scratch = spareScratch.back();
    spareScratch.pop_back();
    scratch.memory->bytes.fill(poison, 1, std::exchange(scratch.written, 0));
    return scratch;
  }
  uint64_t size = alignUp(launch.packet.privateBytes, 16) * maxLanes;
  while (size != 0) {
    Allocation &memory = launch.memory.allocate(
        MemoryKind::Heap, launch.device.owner, size, 1024);
    scratchBases.push_back(memory.base);
    // Hardware never lets one cross a multiple of 4 GiB, and GCC counts on
    // that.
    if (memory.base >> 32 == (memory.base + size) >> 32)
      return {&memory, memory.base, size};
  }
  return {};
}

void Dispatch::giveBack(const Scratch &scratch) {
  if (scratch.memory)
    spareScratch.push_back(scratch);
}

unsigned Dispatch::takeTurn() {
  // A turn this long with no poll in it is real work.
  constexpr unsigned busyTurn = 256;
  Wave &wave = runnable.take(random);
  unsigned executed = wave.run(RunQueue<Wave>::turnLength(random));
  if (wave.state != Wave::Polling && executed >= busyTurn)
    fruitlessPolls = 0;
  if (wave.group.cache)
    wave.group.cache->stores(wave.index).age(random);
  if (!leftBehind.empty())
    leftBehind[random.below(leftBehind.size())]->stores(0).age(random);
  if (wave.state == Wave::AtBarrier || wave.state == Wave::Ended)
    suspend(wave);
  else
    runnable.add(wave, wave.state == Wave::Polling);
  return executed;
}

void Dispatch::suspend(Wave &wave) {
  Workgroup &group = wave.group;
  if (wave.state == Wave::AtBarrier)
    group.atBarrier.push_back(&wave);
  else
    --group.liveWaves;

  if (group.liveWaves == 0) {
    launch.device.residency.release(group.placement, footprint);
    if (group.cache && launch.device.processor.family == Family::Cdna3)
      leaveBehind(std::move(group.cache));
    resident.erase(group.position);
    fruitlessPolls = 0;
    admitGroups();
  } else if (group.atBarrier.size() == group.liveWaves) {
    for (Wave *waiter : group.atBarrier)
      runnable.add(*waiter);
    group.atBarrier.clear();
  }
}

void Dispatch::leaveBehind(std::unique_ptr<Cache> cache) {
  constexpr size_t mostCaches = 16;
  leftBehind.push_back(std::move(cache));
  if (leftBehind.size() > mostCaches) {
    leftBehind.front()->flush();
    leftBehind.pop_front();
  }
}

bool Dispatch::isStuck() const {
  constexpr uint64_t livelockPolls = uint64_t{1} << 24;
  return fruitlessPolls >= livelockPolls && runnable.anyPolling();
}

void Dispatch::failInDeadlock() const {
  const Wave &wave = *runnable.anyPolling();
  throw wave.locate(
      {FaultKind::Deadlock, firstLane(wave.exec()),
       "deadlock: every running thread polls memory that nothing changes"});
}

void Dispatch::completeStores() {
  if (!launch.settings.weakMemory)
    return;
  for (; !leftBehind.empty(); leftBehind.pop_front())
    leftBehind.front()->flush();
  for (Workgroup &group : resident)
    group.cache->flush();
}

Progress Dispatch::advance() {
  if (launch.code->unloaded)
    throw Fault(FaultKind::InvalidCall, 0,
                "the executable of a running kernel was destroyed",
                launch.packet.kernelObject);
  admitGroups();
  for (uint64_t executed = 0;
       executed < RunQueue<Wave>::stretch && runnable.size() != 0;)
    executed += takeTurn();
  if (runnable.size() != 0)
    return Progress::Running;
  completeStores();
  return admitted < groups ? Progress::Blocked : Progress::Finished;
}

} // namespace gpusim::gcn
