// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Pools and regions. Coarse-grained memory is on a device, out of the host's
// reach; fine-grained memory is the host's, mapped.
#include "core/Text.h"
#include "hsa/Runtime.h"

namespace gpusim::hsa {
namespace {

constexpr size_t pageBytes = 4096;

uint64_t addressOf(const void *pointer) {
  return reinterpret_cast<uint64_t>(pointer);
}

/// Regions and pools number these attributes alike.
Status describe(const Pool *pool, int attribute, void *result) {
  return enter([&](Runtime &runtime) {
    require(pool != nullptr);
    switch (attribute) {
    case 0: // The global segment.
      return answer<uint32_t>(result, 0);
    case 1:
      return answer(result, pool->flags);
    case 2:
    case 4:
    case 16:
      return answer(result, runtime.settings.memoryBytes);
    case 5: // The program may allocate from it.
      return answer(result, true);
    case 6:
    case 7:
      return answer(result, pageBytes);
    case 15: // Every agent can reach it.
      return answer(result, pool->agent->isHost());
    default:
      throw Failure{InvalidArgument};
    }
  });
}

Status allocate(const Pool *pool, size_t size, void **pointer) {
  return enter([&](Runtime &runtime) {
    require(pool && pointer && size != 0);
    Agent &agent = runtime.agent(pool->agent);
    require(size <= runtime.settings.memoryBytes - agent.usedBytes,
            OutOfResources);
    MemoryKind kind = agent.isHost() ? MemoryKind::Pinned : MemoryKind::Device;
    // Compilers read past the end of the arguments, counting on this padding.
    if (pool->flags & Pool::Arguments)
      size = alignUp(size, 64);
    *pointer = reinterpret_cast<void *>(
        runtime.memory.allocate(kind, agent.owner(), size, pageBytes).base);
    if (agent.isHost())
      return;
    agent.usedBytes += size;
    uint64_t total = 0;
    for (const Agent &each : runtime.agents)
      total += each.usedBytes;
    Counters &counters = runtime.counters;
    counters.deviceBytesPeak = std::max(counters.deviceBytesPeak, total);
    ++counters.deviceAllocations;
  });
}

/// Unlike CUDA's, this does not wait for kernels.
Status release(void *pointer) {
  return enter([&](Runtime &runtime) {
    if (!pointer)
      return;
    const Allocation *block = runtime.memory.find(addressOf(pointer));
    if (!block || block->base != addressOf(pointer) ||
        (block->kind != MemoryKind::Device &&
         block->kind != MemoryKind::Pinned))
      refuse(InvalidAllocation, concat("cannot free ", hex(addressOf(pointer)),
                                       ": no allocation starts there"));
    if (block->kind == MemoryKind::Device &&
        block->owner.device < runtime.agents.size()) {
      uint64_t &used = runtime.agents[block->owner.device].usedBytes;
      used -= std::min(used, block->size);
    }
    runtime.memory.release(block->base);
  });
}

Bytes locate(Runtime &runtime, const void *pointer, size_t size) {
  uint64_t address = addressOf(pointer);
  const Allocation *block = runtime.memory.find(address);
  if (block && block->contains(address, size))
    return block->at(address);
  if (!pointer || (address >= AddressSpace::deviceBegin &&
                   address < AddressSpace::deviceEnd))
    refuse(InvalidArgument,
           concat("invalid transfer of ", size, " bytes at ", hex(address),
                  ": ",
                  runtime.memory.explain(block ? block->base + block->size
                                               : address)));
  return Bytes::ofHost(pointer);
}

void copy(Runtime &runtime, void *to, const void *from, size_t size) {
  if (size != 0)
    locate(runtime, to, size).copyFrom(locate(runtime, from, size), size);
}

struct PointerInfo {
  enum Type : uint32_t { Unknown, Allocated, Locked };

  uint32_t size;
  Type type;
  uint64_t agentBase;
  uint64_t hostBase;
  uint64_t bytes;
  void *userData;
  const Agent *owner;
  uint32_t flags;
};

} // namespace

GPUSIM_HSA_API Status hsa_amd_agent_iterate_memory_pools(
    Agent *agent, Status (*callback)(Pool *, void *), void *data) {
  return iterate(callback, data, [&](Runtime &runtime, auto &pools) {
    for (Pool &pool : runtime.agent(agent).pools)
      pools.push_back(&pool);
  });
}

/// Unlike its pools, a GPU's regions include the host's.
GPUSIM_HSA_API Status hsa_agent_iterate_regions(
    Agent *agent, Status (*callback)(Pool *, void *), void *data) {
  Status status = hsa_amd_agent_iterate_memory_pools(agent, callback, data);
  if (status != Success || agent->isHost())
    return status;
  return hsa_amd_agent_iterate_memory_pools(&Runtime::get().agents.front(),
                                            callback, data);
}

GPUSIM_HSA_API Status hsa_region_get_info(Pool *pool, int attribute,
                                          void *result) {
  return describe(pool, attribute, result);
}

GPUSIM_HSA_API Status hsa_amd_memory_pool_get_info(Pool *pool, int attribute,
                                                   void *result) {
  return describe(pool, attribute, result);
}

GPUSIM_HSA_API Status hsa_amd_agent_memory_pool_get_info(Agent *agent,
                                                         Pool *pool,
                                                         int attribute,
                                                         void *result) {
  return enter([&](Runtime &) {
    require(pool && attribute == 0);
    // Never allowed, or allowed by default.
    answer<uint32_t>(result, pool->agent == agent || pool->agent->isHost());
  });
}

GPUSIM_HSA_API Status hsa_memory_allocate(Pool *pool, size_t size,
                                          void **pointer) {
  return allocate(pool, size, pointer);
}

GPUSIM_HSA_API Status hsa_amd_memory_pool_allocate(Pool *pool, size_t size,
                                                   uint32_t, void **pointer) {
  return allocate(pool, size, pointer);
}

GPUSIM_HSA_API Status hsa_memory_free(void *pointer) {
  return release(pointer);
}

GPUSIM_HSA_API Status hsa_amd_memory_pool_free(void *pointer) {
  return release(pointer);
}

GPUSIM_HSA_API Status hsa_memory_assign_agent(void *pointer, Agent *, int) {
  return enter([&](Runtime &runtime) {
    require(runtime.memory.find(addressOf(pointer)));
  });
}

GPUSIM_HSA_API Status hsa_amd_agents_allow_access(uint32_t, Agent *const *,
                                                  const uint32_t *,
                                                  void *pointer) {
  return hsa_memory_assign_agent(pointer, nullptr, 0);
}

GPUSIM_HSA_API Status hsa_memory_copy(void *to, const void *from, size_t size) {
  return enter([&](Runtime &runtime) { copy(runtime, to, from, size); });
}

GPUSIM_HSA_API Status hsa_amd_memory_fill(void *to, uint32_t value,
                                          size_t count) {
  return enter([&](Runtime &runtime) {
    require(count <= SIZE_MAX / 4);
    locate(runtime, to, 4 * count).fill(value, 4, count);
  });
}

GPUSIM_HSA_API Status hsa_amd_memory_async_copy(
    void *to, Agent *, const void *from, Agent *, size_t size,
    uint32_t dependencyCount, Signal *const *dependencies, Signal *completion) {
  return enter([&](Runtime &runtime) {
    require(completion && (dependencies || dependencyCount == 0));
    locate(runtime, to, size);
    locate(runtime, from, size);
    std::vector<Signal *> awaited(dependencies, dependencies + dependencyCount);
    auto task = [=, &runtime] {
      if (std::ranges::any_of(awaited, &Signal::value))
        return Progress::Blocked;
      try {
        copy(runtime, to, from, size);
        completion->set(completion->value - 1);
      } catch (const Failure &) {
        // The memory was freed meanwhile. A negative value reports an error.
        completion->set(-1);
      }
      return Progress::Finished;
    };
    runtime.scheduler.submit(std::make_shared<Queue>(), task, {});
  });
}

GPUSIM_HSA_API Status hsa_amd_memory_lock(void *pointer, size_t size,
                                          Agent *const *, int, void **mapped) {
  return enter([&](Runtime &runtime) {
    require(pointer && mapped && size != 0);
    // A range that overlaps one that is mapped already is left as it is.
    runtime.memory.registerHost(runtime.agents.front().owner(), pointer, size);
    ++runtime.locks[pointer];
    *mapped = pointer;
  });
}

GPUSIM_HSA_API Status hsa_amd_memory_unlock(void *pointer) {
  return enter([&](Runtime &runtime) {
    require(runtime.locks.contains(pointer));
    if (--runtime.locks[pointer] != 0)
      return;
    runtime.locks.erase(pointer);
    const Allocation *block = runtime.memory.find(addressOf(pointer));
    if (block && block->base == addressOf(pointer) &&
        block->kind == MemoryKind::Registered)
      runtime.memory.release(block->base);
  });
}

GPUSIM_HSA_API Status hsa_amd_pointer_info(const void *pointer, void *result,
                                           void *, uint32_t *agentCount,
                                           void *) {
  return enter([&](Runtime &runtime) {
    require(result != nullptr);
    PointerInfo info{};
    std::memcpy(&info.size, result, sizeof info.size);
    info.size = std::min<uint32_t>(info.size, sizeof info);
    if (const Allocation *block = runtime.memory.find(addressOf(pointer))) {
      info.type = block->kind == MemoryKind::Registered
                      ? PointerInfo::Locked
                      : PointerInfo::Allocated;
      info.agentBase = info.hostBase = block->base;
      info.bytes = block->size;
      if (block->owner.device < runtime.agents.size())
        info.owner = &runtime.agents[block->owner.device];
      info.flags =
          block->isHostVisible() ? Pool::FineGrained : Pool::CoarseGrained;
    }
    std::memcpy(result, &info, info.size);
    if (agentCount)
      *agentCount = 0;
  });
}

} // namespace gpusim::hsa
