// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/Dispatch.h"

namespace gpusim::gcn {

Dispatch::Dispatch(Launch request)
    : launch(std::move(request)),
      random(Random(launch.settings.seed).next() + launch.id) {
  const DispatchPacket &packet = launch.packet;
  uint64_t items = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    items *= packet.groupSize[axis];
    groups *= groupsAlong(axis);
  }
  auto waves = static_cast<unsigned>((items + waveSize - 1) / waveSize);
  footprint = {1, waves, waves, packet.groupBytes};

  uint64_t &peak = launch.counters.hardwareStackPeak;
  peak = std::max<uint64_t>(peak, packet.privateBytes);
  ++launch.counters.launches;
  admitGroups();
  launch.device.running.insert(this);
}

Dispatch::~Dispatch() {
  launch.device.running.erase(this);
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
    uint64_t index = admitted++;
    unsigned items = 1;
    for (unsigned axis = 0; axis < 3; ++axis) {
      uint32_t full = launch.packet.groupSize[axis];
      group.id[axis] = index % groupsAlong(axis);
      group.size[axis] =
          std::min(full, launch.packet.gridSize[axis] - group.id[axis] * full);
      index /= groupsAlong(axis);
      items *= group.size[axis];
    }
    for (; group.liveWaves * waveSize < items; ++group.liveWaves)
      runnable.add(group.waves.emplace_back(*this, group, group.liveWaves));
  }
}

void Dispatch::endTurn(Wave &wave) {
  Workgroup &group = wave.group;
  if (wave.state == Wave::AtBarrier)
    group.atBarrier.push_back(&wave);
  else if (wave.state == Wave::Ended)
    --group.liveWaves;
  else
    return runnable.add(wave, wave.state == Wave::Polling);

  if (group.liveWaves == 0) {
    launch.device.residency.release(group.placement, footprint);
    resident.erase(group.position);
    admitGroups();
  } else if (group.atBarrier.size() == group.liveWaves) {
    for (Wave *waiter : std::exchange(group.atBarrier, {}))
      runnable.add(*waiter);
  }
}

bool Dispatch::isStuck() const {
  constexpr uint64_t livelockPolls = uint64_t{1} << 24;
  return fruitlessPolls >= livelockPolls && runnable.anyPolling();
}

void Dispatch::failInDeadlock() const {
  throw Fault(FaultKind::Deadlock, 0, "deadlock");
}

void Dispatch::completeStores() { launch.device.stores.fence(Scope::System); }

Progress Dispatch::advance() {
  if (launch.code->unloaded)
    throw Fault(FaultKind::InvalidCall, 0,
                "the executable of a running kernel was destroyed",
                launch.packet.kernelObject);
  admitGroups();
  for (uint64_t executed = 0;
       executed < RunQueue<Wave>::stretch && runnable.size() != 0;) {
    Wave &wave = runnable.take(random);
    executed += wave.run(RunQueue<Wave>::turnLength(random));
    endTurn(wave);
  }
  if (runnable.size() != 0)
    return Progress::Running;
  return admitted < groups ? Progress::Blocked : Progress::Finished;
}

} // namespace gpusim::gcn
