// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/adapters/hsa/Shim.h"

#include "runtime-stubs/adapters/workarounds/Ending.h"
#include "runtime-stubs/host/FaultMessage.h"
#include "runtime-stubs/host/hsa/HsaDevice.h"
#include "runtime-stubs/host/hsa/MemoryFaults.h"

#include <cstdlib>

namespace warpstack::hsa {
namespace {

Result<std::unique_ptr<Device>> adoptAgent(AgentHandle agent) {
  auto device = HsaDevice::create(agent);
  WARPSTACK_TRY(device);
  // libomptarget tells no driver of this; it only puts it in its packets.
  if (const char *text = std::getenv("LIBOMPTARGET_STACK_SIZE"))
    if (uint64_t bytes = std::strtoull(text, nullptr, 10))
      if (Status set = (*device)->setHardwareStackLimit(bytes); !set)
        return set.error().within("LIBOMPTARGET_STACK_SIZE");
  return device;
}

} // namespace

const Driver &realDriver() {
  static const Driver &driver = *valueOrAbort(loadDriver());
  return driver;
}

void *findReal(const char *name) {
  void (*function)() = nullptr;
  if (Status found = realDriver().library.find(name, function); !found)
    abortWith(found.error());
  return reinterpret_cast<void *>(function);
}

Result<Launcher *> launcherFor(AgentHandle agent) {
  return Registry::get().launcherFor(contextOf(agent),
                                     [=] { return adoptAgent(agent); });
}

#pragma GCC visibility push(default)
extern "C" {

Code hsa_amd_memory_pool_allocate(Pool pool, size_t bytes, uint32_t flags,
                                  void **memory) {
  return Registry::get().allocateOverStacks(ErrorOutOfResources, [&] {
    return realDriver().poolAllocate(pool, bytes, flags, memory);
  });
}

// libomptarget's handler aborts, so ours must come before it.
Code hsa_amd_register_system_event_handler(SystemEventHandler handler,
                                           void *data) {
  if (Status watching = watchForMemoryFaults(realDriver()); !watching)
    return toDriverStatus(watching, ErrorGeneric);
  return realDriver().systemWatch(handler, data);
}

// libgomp asks for the text of each error, most of which are fatal.
Code hsa_status_string(Code code, const char **text) {
  expectFatalExit();
  return realDriver().statusString(code, text);
}

Code hsa_memory_allocate(Pool region, size_t bytes, void **memory) {
  return Registry::get().allocateOverStacks(ErrorOutOfResources, [&] {
    return WARPSTACK_REAL(hsa_memory_allocate)(region, bytes, memory);
  });
}

} // extern "C"
#pragma GCC visibility pop

} // namespace warpstack::hsa
