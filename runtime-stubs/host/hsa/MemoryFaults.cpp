// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/hsa/MemoryFaults.h"

#include "runtime-stubs/host/SegmentPool.h"
#include "runtime-stubs/host/files/DeviceFiles.h"

#include <cinttypes>
#include <cstdio>
#include <map>

namespace warpstack::hsa {
namespace {

/// A handler cannot be withdrawn, so it finds its devices here.
struct Watchers {
  static Watchers &get() {
    static Watchers &instance = *new Watchers;
    return instance;
  }

  std::mutex mutex;
  std::map<Dispatches *, AgentHandle> agents;
};

Code handleEvent(const SystemEvent *event, void *) {
  if (event->type == SystemEvent::MemoryFault) {
    char message[64];
    std::snprintf(message, sizeof message,
                  "a kernel made an invalid access at 0x%" PRIx64,
                  event->address);
    Watchers &watchers = Watchers::get();
    std::lock_guard lock(watchers.mutex);
    for (auto [dispatches, agent] : watchers.agents)
      if (agent == event->agent)
        dispatches->fail({FailureKind::Driver, message});
    // The HSA runtime aborts the process once the handlers have run.
    files::DeviceFiles::flushAll();
    SegmentPool::reportRefusal();
  }
  // The kernel may be another library's, which would then wait for ever.
  return ErrorGeneric;
}

} // namespace

Status watchForMemoryFaults(const Driver &hsa) {
  return hsa.check(hsa.systemWatch(handleEvent, nullptr),
                   "hsa_amd_register_system_event_handler");
}

void failOnMemoryFault(Dispatches &dispatches, AgentHandle agent) {
  std::lock_guard lock(Watchers::get().mutex);
  Watchers::get().agents[&dispatches] = agent;
}

void ignoreMemoryFaults(Dispatches &dispatches) {
  std::lock_guard lock(Watchers::get().mutex);
  Watchers::get().agents.erase(&dispatches);
}

} // namespace warpstack::hsa
