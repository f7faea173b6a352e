// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The entry points for queues.
#include "hsa/Orders.h"
#include "hsa/PacketQueue.h"

namespace gpusim::hsa {
namespace {

PacketQueue &checked(Runtime &runtime, QueueHeader *header) {
  require(header != nullptr);
  require(runtime.queues.contains(header), InvalidQueue);
  return *header->doorbell->queue;
}

} // namespace

void Runtime::destroy(QueueHeader *header) {
  std::unique_ptr<PacketQueue> queue(&checked(*this, header));
  queues.erase(header);
  queue->stop();
}

GPUSIM_HSA_API Status hsa_queue_create(Agent *agent, uint32_t size,
                                       uint32_t type, ErrorCallback onError,
                                       void *data, uint32_t, uint32_t,
                                       QueueHeader **result) {
  return enter([&](Runtime &runtime) {
    constexpr uint32_t lastType = 2;
    require(result && std::has_single_bit(size) && size <= maxQueueSize &&
            type <= lastType);
    require(!runtime.agent(agent).isHost(), InvalidQueueCreation);
    auto *queue = new PacketQueue(*agent, std::max(size, minQueueSize), type,
                                  onError, data);
    *result = &queue->header;
    runtime.queues.insert(*result);
  });
}

GPUSIM_HSA_API Status hsa_queue_inactivate(QueueHeader *header) {
  return enter([&](Runtime &runtime) { checked(runtime, header).stop(); });
}

GPUSIM_HSA_API Status hsa_queue_destroy(QueueHeader *header) {
  return enter([&](Runtime &runtime) { runtime.destroy(header); });
}

#define LOAD(name, order)                                                      \
  GPUSIM_HSA_API uint64_t hsa_queue_load_##name##_index_##order(               \
      const QueueHeader *header) {                                             \
    return __atomic_load_n(&header->name##Index, __ATOMIC_SEQ_CST);            \
  }
GPUSIM_HSA_LOAD_ORDERS(LOAD, read)
GPUSIM_HSA_LOAD_ORDERS(LOAD, write)

#define STORE(name, order)                                                     \
  GPUSIM_HSA_API void hsa_queue_##name##_write_index_##order(                  \
      QueueHeader *header, uint64_t index) {                                   \
    __atomic_store_n(&header->writeIndex, index, __ATOMIC_SEQ_CST);            \
  }
GPUSIM_HSA_STORE_ORDERS(STORE, store)

#define ADD(name, order)                                                       \
  GPUSIM_HSA_API uint64_t hsa_queue_##name##_write_index_##order(              \
      QueueHeader *header, uint64_t count) {                                   \
    return __atomic_fetch_add(&header->writeIndex, count, __ATOMIC_SEQ_CST);   \
  }
GPUSIM_HSA_UPDATE_ORDERS(ADD, add)

#define COMPARE_AND_SWAP(name, order)                                          \
  GPUSIM_HSA_API uint64_t hsa_queue_##name##_write_index_##order(              \
      QueueHeader *header, uint64_t expected, uint64_t index) {                \
    return __sync_val_compare_and_swap(&header->writeIndex, expected, index);  \
  }
GPUSIM_HSA_UPDATE_ORDERS(COMPARE_AND_SWAP, cas)

} // namespace gpusim::hsa
