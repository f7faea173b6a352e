// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lets a GCC program run quietly where the HSA runtime is installed and there
// is no AMD GPU. libgomp would print "GCN fatal error" when the runtime does
// not start, and carry on. So it is shown a runtime that has no agents.
//
// Trying the runtime ahead of libgomp would not do: a child that is forked
// after that cannot use the device.
#include "entry-abi/workarounds/Runtime.h"
#include "runtime-stubs/adapters/hsa/Shim.h"

#include <atomic>
#include <unistd.h>

namespace warpstack::hsa {
namespace {

enum SystemInfo { MajorVersion = 0, MinorVersion = 1 };

std::atomic<bool> isGpuOptional = false;
std::atomic<bool> isGpuMissing = false;

} // namespace

#pragma GCC visibility push(default)
extern "C" {

void warpstackMakeGpuOptional() {
  isGpuOptional = workarounds::isOnInRuntime("missing-gpu");
}

Code hsa_init() {
  Code code = WARPSTACK_REAL(hsa_init)();
  // With the kernel's driver there, the user should hear of the failure.
  isGpuMissing =
      code != Success && isGpuOptional && access("/dev/kfd", R_OK | W_OK) != 0;
  return isGpuMissing ? Success : code;
}

Code hsa_iterate_agents(Code (*visit)(AgentHandle, void *), void *data) {
  return isGpuMissing ? Success
                      : WARPSTACK_REAL(hsa_iterate_agents)(visit, data);
}

Code hsa_system_get_info(int what, void *value) {
  if (!isGpuMissing || (what != MajorVersion && what != MinorVersion))
    return WARPSTACK_REAL(hsa_system_get_info)(what, value);
  *static_cast<uint16_t *>(value) = 0;
  return Success;
}

} // extern "C"
#pragma GCC visibility pop

} // namespace warpstack::hsa
