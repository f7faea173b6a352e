// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/hsa/Agent.h"

#include <algorithm>

namespace warpstack::hsa {
namespace {

enum AgentInfo {
  AgentProfile = 4,
  WavefrontSize = 6,
  WorkgroupMaxSize = 8,
  QueueMaxSize = 14,
  AgentKind = 17,
  ComputeUnitCount = 0xa002,
  MaxWavesPerComputeUnit = 0xa00a,
  MemoryAvailable = 0xa015,
};
enum AgentKind : uint32_t { Cpu = 0, Gpu = 1 };
enum IsaInfo { IsaNameLength = 0, IsaName = 1 };
enum PoolInfo { Segment = 0, Flags = 1, Size = 2, AllowsAllocation = 5 };
enum PoolFlag : uint32_t { ForArguments = 1, Fine = 2, Coarse = 4 };
constexpr uint32_t GlobalSegment = 0;
constexpr int TimestampFrequency = 3;

template <typename Item>
Code append(Item item, void *list) {
  static_cast<std::vector<Item> *>(list)->push_back(item);
  return Success;
}

Result<std::vector<AgentHandle>> findAgents(const Driver &hsa, uint32_t kind) {
  std::vector<AgentHandle> all;
  WARPSTACK_TRY(hsa.check(hsa.iterateAgents(append<AgentHandle>, &all),
                          "hsa_iterate_agents"));
  std::vector<AgentHandle> found;
  for (AgentHandle agent : all) {
    uint32_t its = 0;
    WARPSTACK_TRY(
        hsa.check(hsa.agentInfo(agent, AgentKind, &its), "hsa_agent_get_info"));
    if (its == kind)
      found.push_back(agent);
  }
  return found;
}

/// The first global pool of the agents that has the flag and may be allocated
/// from.
Result<Pool> findPool(const Driver &hsa, const std::vector<AgentHandle> &agents,
                      PoolFlag flag, const char *description) {
  std::vector<Pool> pools;
  for (AgentHandle agent : agents)
    WARPSTACK_TRY(hsa.check(hsa.iteratePools(agent, append<Pool>, &pools),
                            "hsa_amd_agent_iterate_memory_pools"));
  for (Pool pool : pools) {
    auto ask = [&](PoolInfo what, void *value) {
      return hsa.check(hsa.poolInfo(pool, what, value),
                       "hsa_amd_memory_pool_get_info");
    };
    uint32_t segment = 0;
    uint32_t flags = 0;
    bool allowsAllocation = false;
    WARPSTACK_TRY(ask(Segment, &segment));
    if (segment != GlobalSegment)
      continue;
    WARPSTACK_TRY(ask(Flags, &flags));
    WARPSTACK_TRY(ask(AllowsAllocation, &allowsAllocation));
    if (allowsAllocation && flags & flag)
      return pool;
  }
  return Failure{FailureKind::NoDevice,
                 std::string("the HSA runtime has no pool of ") + description};
}

/// Such as "gfx90a:sramecc+:xnack-".
Result<std::string> readArchitecture(const Driver &hsa, AgentHandle agent) {
  std::vector<Isa> sets;
  WARPSTACK_TRY(hsa.check(hsa.iterateIsas(agent, append<Isa>, &sets),
                          "hsa_agent_iterate_isas"));
  if (sets.empty())
    return Failure{FailureKind::NoDevice, "the GPU has no instruction set"};
  uint32_t length = 0;
  WARPSTACK_TRY(hsa.check(hsa.isaInfo(sets[0], IsaNameLength, &length),
                          "hsa_isa_get_info_alt"));
  // Releases differ in whether the length counts the NUL.
  std::vector<char> text(length + 1);
  WARPSTACK_TRY(hsa.check(hsa.isaInfo(sets[0], IsaName, text.data()),
                          "hsa_isa_get_info_alt"));
  std::string name = text.data();
  return name.substr(std::min(name.find("gfx"), name.size()));
}

} // namespace

Result<std::vector<AgentHandle>> findGpus(const Driver &hsa) {
  return findAgents(hsa, Gpu);
}

Result<Agent> Agent::describe(const Driver &hsa, AgentHandle handle) {
  Agent agent(hsa, handle);
  WARPSTACK_TRY(agent.readProperties());
  WARPSTACK_TRY(agent.findPools());
  return agent;
}

Status Agent::readProperties() {
  const std::pair<AgentInfo, void *> wanted[] = {
      {AgentProfile, &profile},
      {WavefrontSize, &properties.warpSize},
      {WorkgroupMaxSize, &properties.maxThreadsPerBlock},
      {QueueMaxSize, &maxQueueSize},
      {ComputeUnitCount, &properties.multiprocessors},
      {MaxWavesPerComputeUnit, &wavesPerComputeUnit}};
  for (auto [what, value] : wanted)
    WARPSTACK_TRY(
        hsa.check(hsa.agentInfo(handle, what, value), "hsa_agent_get_info"));
  properties.maxResidentBlocks =
      properties.multiprocessors * wavesPerComputeUnit;

  Result<std::string> architecture = readArchitecture(hsa, handle);
  WARPSTACK_TRY(architecture);
  properties.architecture = *architecture;
  return hsa.check(hsa.systemInfo(TimestampFrequency, &ticksPerSecond),
                   "hsa_system_get_info");
}

Status Agent::findPools() {
  auto cpus = findAgents(hsa, Cpu);
  WARPSTACK_TRY(cpus);
  const Result<Pool> found[] = {
      findPool(hsa, {handle}, Coarse, "device memory"),
      findPool(hsa, *cpus, Fine, "fine-grained host memory"),
      findPool(hsa, *cpus, ForArguments, "memory for kernel arguments")};
  for (size_t kind = 0; kind < pools.size(); ++kind) {
    WARPSTACK_TRY(found[kind]);
    pools[kind] = *found[kind];
  }
  return {};
}

Result<void *> Agent::allocate(Memory kind, uint64_t bytes) const {
  void *memory = nullptr;
  Code code =
      hsa.poolAllocate(pools[static_cast<size_t>(kind)], bytes, 0, &memory);
  // More than the whole pool has a status of its own.
  if (code == ErrorInvalidAllocation)
    code = ErrorOutOfResources;
  WARPSTACK_TRY(hsa.check(code, "hsa_amd_memory_pool_allocate"));
  if (kind == Memory::Device)
    return memory;
  Status allowed = hsa.check(hsa.allowAccess(1, &handle, nullptr, memory),
                             "hsa_amd_agents_allow_access");
  if (allowed)
    return memory;
  hsa.poolFree(memory);
  return allowed.error();
}

Result<uint64_t> Agent::freeMemory() const {
  uint64_t bytes = 0;
  if (hsa.agentInfo(handle, MemoryAvailable, &bytes) == Success)
    return bytes;
  // Older runtimes know only the total. The stack pool asks for less if an
  // allocation fails.
  WARPSTACK_TRY(hsa.check(
      hsa.poolInfo(pools[static_cast<size_t>(Memory::Device)], Size, &bytes),
      "hsa_amd_memory_pool_get_info"));
  return bytes;
}

} // namespace warpstack::hsa
