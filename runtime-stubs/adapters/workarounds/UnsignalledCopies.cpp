// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libomptarget reports a copy that the HSA runtime refused, and then waits for
// the copy's signal all the same.
#include "entry-abi/workarounds/Runtime.h"
#include "runtime-stubs/adapters/hsa/Shim.h"

namespace warpstack::hsa {

extern "C" [[gnu::visibility("default")]] Code
hsa_amd_memory_async_copy(void *to, AgentHandle toAgent, const void *from,
                          AgentHandle fromAgent, size_t bytes,
                          uint32_t awaitedCount, const Signal *awaited,
                          Signal completion) {
  Code code = WARPSTACK_REAL(hsa_amd_memory_async_copy)(
      to, toAgent, from, fromAgent, bytes, awaitedCount, awaited, completion);
  if (code != Success && workarounds::isOnInRuntime("unsignalled-copies"))
    realDriver().signalSubtract(completion, 1);
  return code;
}

} // namespace warpstack::hsa
