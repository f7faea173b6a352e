// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Queues, and the packet processor. Packets of one queue run one at a time.
#include "core/Text.h"
#include "hsa/Runtime.h"

#include <thread>

namespace gpusim::hsa {

/// What the program, and kernels, see of a queue.
struct QueueHeader {
  uint32_t type;
  uint32_t features;
  gcn::DispatchPacket *packets;
  Signal *doorbell;
  uint32_t size;
  uint32_t reserved0;
  uint64_t id;
  uint32_t reserved1[4];
  uint64_t writeIndex;
  uint32_t groupApertureHigh;
  uint32_t privateApertureHigh;
};

using ErrorCallback = void (*)(Status, QueueHeader *, void *);

struct PacketQueue {
  Agent &agent;
  QueueHeader &header;
  ErrorCallback onError;
  void *callbackData;
  Signal doorbell{};
  std::shared_ptr<Queue> tasks = std::make_shared<Queue>();
  uint64_t submitted = 0;
  uint64_t readIndex = 0;
  bool stopped = false;
};

namespace {

enum PacketType : uint8_t { Invalid = 1, Kernel, BarrierAnd, BarrierOr = 5 };

struct BarrierPacket {
  uint64_t header;
  std::array<const Signal *, 5> dependencies;
  uint64_t rest[2];
};

Status statusOf(FaultKind kind) {
  if (kind == FaultKind::Trap)
    return HardwareException;
  if (kind == FaultKind::InvalidCall)
    return InvalidPacket;
  return kind == FaultKind::IllegalInstruction ? IllegalInstruction
                                               : MemoryFault;
}

/// The task that carries out one packet.
class Processor {
public:
  Processor(PacketQueue &queue, gcn::DispatchPacket &slot)
      : queue(&queue), slot(&slot), packet(slot) {}

  Progress operator()() {
    // As on hardware, the packets after a fault never complete.
    if (queue->stopped || queue->agent.failed)
      return Progress::Finished;
    try {
      Progress progress = static_cast<uint8_t>(packet.header) == Kernel
                              ? runKernel()
                              : runBarrier();
      if (progress == Progress::Finished)
        complete();
      return progress;
    } catch (const Fault &fault) {
      fail(statusOf(fault.kind), fault.what());
    } catch (const std::bad_alloc &) {
      fail(OutOfResources,
           "the host has too little memory to simulate the kernel");
    }
    return Progress::Finished;
  }

private:
  Progress runKernel() {
    Runtime &runtime = Runtime::get();
    Agent &agent = queue->agent;
    if (!dispatch)
      dispatch = std::make_shared<gcn::Dispatch>(gcn::Launch{
          packet, reinterpret_cast<uint64_t>(slot),
          reinterpret_cast<uint64_t>(&queue->header), queue->readIndex,
          runtime.codeAt(packet.kernelObject), agent.processor == "gfx90a",
          runtime.settings.seed, runtime.counters, runtime.memory,
          agent.residency, agent.nanoseconds, agent.owner()});
    return dispatch->advance();
  }

  Progress runBarrier() const {
    auto type = static_cast<uint8_t>(packet.header);
    if (type != BarrierAnd && type != BarrierOr)
      throw Fault(FaultKind::InvalidCall, 0,
                  concat("unknown packet type ", type));
    bool all = true;
    bool any = false;
    for (const Signal *signal :
         std::bit_cast<BarrierPacket>(packet).dependencies) {
      all &= !signal || signal->value == 0;
      any |= signal && signal->value == 0;
    }
    return (type == BarrierAnd ? all : any) ? Progress::Finished
                                            : Progress::Blocked;
  }

  void complete() {
    __atomic_store_n(&slot->header, Invalid, __ATOMIC_RELEASE);
    ++queue->readIndex;
    if (auto *signal = reinterpret_cast<Signal *>(packet.completionSignal))
      signal->set(signal->value - 1);
  }

  void fail(Status status, const char *message) {
    Runtime &runtime = Runtime::get();
    dispatch.reset();
    report(message);
    queue->agent.failed = true;
    runtime.counters.write(runtime.settings.statsPath);
    if (!queue->onError)
      std::abort();
    std::thread(queue->onError, status, &queue->header, queue->callbackData)
        .detach();
  }

  PacketQueue *queue;
  gcn::DispatchPacket *slot;
  gcn::DispatchPacket packet;
  std::shared_ptr<gcn::Dispatch> dispatch;
};

template <typename T>
T *allocateMapped(Runtime &runtime, size_t size) {
  Bytes bytes = runtime.memory
                    .allocate(MemoryKind::Pinned,
                              runtime.agents.front().owner(), size, alignof(T))
                    .bytes;
  bytes.fill(0, 1, size);
  return reinterpret_cast<T *>(bytes.data);
}

} // namespace

void ringDoorbell(PacketQueue &queue) {
  const QueueHeader &header = queue.header;
  for (; queue.submitted < queue.readIndex + header.size; ++queue.submitted) {
    gcn::DispatchPacket &slot = header.packets[queue.submitted % header.size];
    if (static_cast<uint8_t>(__atomic_load_n(&slot.header, __ATOMIC_ACQUIRE)) ==
        Invalid)
      return;
    Runtime::get().scheduler.submit(queue.tasks, Processor(queue, slot), {});
  }
}

GPUSIM_HSA_API Status hsa_queue_create(Agent *agent, uint32_t size,
                                       uint32_t type, ErrorCallback onError,
                                       void *data, uint32_t, uint32_t,
                                       QueueHeader **result) {
  return enter([&](Runtime &runtime) {
    require(result && std::has_single_bit(size) &&
            !runtime.agent(agent).isHost());
    auto *header = allocateMapped<QueueHeader>(runtime, 256);
    auto *queue = new PacketQueue{*agent, *header, onError, data};
    queue->doorbell.queue = queue;
    header->type = type;
    header->features = 1;
    header->packets = allocateMapped<gcn::DispatchPacket>(
        runtime, size * sizeof(gcn::DispatchPacket));
    header->doorbell = &queue->doorbell;
    header->size = size;
    header->id = runtime.counters.driverCalls;
    header->groupApertureHigh = gcn::groupAperture >> 32;
    header->privateApertureHigh = gcn::privateAperture >> 32;
    for (gcn::DispatchPacket &slot : std::span(header->packets, size))
      slot.header = Invalid;
    *result = header;
  });
}

GPUSIM_HSA_API Status hsa_queue_destroy(QueueHeader *header) {
  return enter([&](Runtime &runtime) {
    require(header != nullptr);
    std::unique_ptr<PacketQueue> queue(header->doorbell->queue);
    queue->stopped = true;
    runtime.scheduler.wake();
    runtime.scheduler.wait(Milestone::endOf(queue->tasks));
    runtime.memory.release(reinterpret_cast<uint64_t>(header->packets));
    runtime.memory.release(reinterpret_cast<uint64_t>(header));
  });
}

GPUSIM_HSA_API uint64_t hsa_queue_add_write_index_relaxed(QueueHeader *header,
                                                          uint64_t count) {
  return __atomic_fetch_add(&header->writeIndex, count, __ATOMIC_SEQ_CST);
}

GPUSIM_HSA_API uint64_t hsa_queue_add_write_index_release(QueueHeader *header,
                                                          uint64_t count) {
  return hsa_queue_add_write_index_relaxed(header, count);
}

GPUSIM_HSA_API uint64_t
hsa_queue_load_read_index_scacquire(QueueHeader *header) {
  std::lock_guard guard(Runtime::get().scheduler.mutex);
  return header->doorbell->queue->readIndex;
}

GPUSIM_HSA_API uint64_t hsa_queue_load_read_index_acquire(QueueHeader *header) {
  return hsa_queue_load_read_index_scacquire(header);
}

} // namespace gpusim::hsa
