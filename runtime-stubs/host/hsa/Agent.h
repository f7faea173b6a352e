// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One AMD GPU: what it is, and the memory that it can reach.
#pragma once

#include "runtime-stubs/host/Device.h"
#include "runtime-stubs/host/hsa/HsaDriver.h"

#include <vector>

namespace warpstack::hsa {

/// The HSA runtime must be initialized.
Result<std::vector<AgentHandle>> findGpus(const Driver &hsa);

class Agent {
public:
  enum class Memory {
    /// Coarse-grained: on the device, and not for the host to touch.
    Device,
    /// Fine-grained: on the host, and coherent while kernels run.
    Mapped,
    Arguments,
  };

  static Result<Agent> describe(const Driver &hsa, AgentHandle handle);

  Result<void *> allocate(Memory kind, uint64_t bytes) const;
  Result<uint64_t> freeMemory() const;

  const Driver &hsa;
  AgentHandle handle;
  DeviceProperties properties = {};
  int profile = 0;
  uint32_t wavesPerComputeUnit = 0;
  uint32_t maxQueueSize = 0;
  uint64_t ticksPerSecond = 0;

private:
  Agent(const Driver &hsa, AgentHandle handle) : hsa(hsa), handle(handle) {}
  Status readProperties();
  Status findPools();

  /// By Memory.
  std::array<Pool, 3> pools = {};
};

} // namespace warpstack::hsa
