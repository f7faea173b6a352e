// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/SegmentPool.h"

#include "entry-abi/Entry.h"
#include "runtime-stubs/host/Statistics.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <set>

namespace warpstack {
namespace {

using namespace std::chrono_literals;

constexpr uint64_t LeastRegionBytes = 16 << 20;
/// The pool of a device that can neither page nor add to it.
constexpr uint64_t FixedPoolBytes = 1 << 30;

/// The watcher looks less often the longer that no request has come.
constexpr std::chrono::microseconds ShortestPause = 100us, LongestPause = 4ms;

struct Pools {
  std::mutex mutex;
  std::set<const SegmentPool *> all;
  bool hasReported = false;
};

/// Never destroyed, since a kernel may fault while the program exits.
Pools &pools() {
  static Pools &instance = *new Pools;
  return instance;
}

} // namespace

Result<std::unique_ptr<SegmentPool>> SegmentPool::create(Device &device,
                                                         Shape shape) {
  shape.mostBytes = std::min<uint64_t>(shape.mostBytes >> shape.granuleShift,
                                       abi::MostGranules)
                    << shape.granuleShift;
  std::unique_ptr<SegmentPool> pool(new SegmentPool(device, shape));
  WARPSTACK_TRY(pool->setUp());
  std::lock_guard lock(pools().mutex);
  pools().all.insert(pool.get());
  return pool;
}

Status SegmentPool::setUp() {
  Result<MappedMemory> memory = device.allocateMapped(sizeof(abi::PoolMailbox));
  WARPSTACK_TRY(memory);
  mapped = *memory;
  mailbox() = {};
  mailbox().mostGranules = shape.mostBytes >> shape.granuleShift;
  std::vector<std::byte> bytes(
      sizeof(abi::SegmentPool) +
      alignUp(shape.mostBytes >> shape.granuleShift, 32) / 8);
  Result<DeviceAddress> address = device.allocate(bytes.size());
  WARPSTACK_TRY(address);
  allocations.push_back(record = *address);

  bool waitsForHost = device.allocatesForRunningKernels();
  if (!waitsForHost && shape.mostBytes) {
    if (Result<DeviceAddress> range = device.reserve(shape.mostBytes)) {
      isPaged = true;
      addRegions(*range, shape.mostBytes);
      Statistics::get().watch(this, [this] { hold(usedBytes()); });
    } else {
      allocate(std::min(shape.mostBytes, FixedPoolBytes), LeastRegionBytes);
      isShort = held < shape.mostBytes;
    }
  }
  abi::SegmentPool pool = {};
  pool.mailbox = mapped.device;
  pool.granuleShift = shape.granuleShift;
  pool.regionCount = regionCount | (waitsForHost ? 0 : abi::PoolIsComplete);
  std::ranges::copy(mailbox().regions, pool.regions);
  std::memcpy(bytes.data(), &pool, sizeof pool);
  WARPSTACK_TRY(device.writeAside(record, bytes.data(), bytes.size()));
  if (waitsForHost)
    watcher = std::thread(&SegmentPool::watchRequests, this);
  return {};
}

SegmentPool::~SegmentPool() {
  {
    std::lock_guard lock(pools().mutex);
    pools().all.erase(this);
  }
  if (watcher.joinable()) {
    std::unique_lock lock(mutex);
    isEnding = true;
    lock.unlock();
    changed.notify_one();
    watcher.join();
  }
  if (isPaged) {
    Statistics::get().unwatch(this);
    hold(usedBytes());
  }
  for (DeviceAddress address : allocations)
    device.release(address);
  if (mapped.host)
    device.releaseMapped(mapped);
  Statistics::get().add("stack_bytes", -held);
}

/// Notes that it has at least so many bytes by now.
void SegmentPool::hold(uint64_t bytes) {
  for (uint64_t before = held; before < bytes;)
    if (held.compare_exchange_weak(before, bytes))
      return Statistics::get().add("stack_bytes", bytes - before);
}

uint64_t SegmentPool::capacity() const {
  return regionCount ? mailbox().regions[regionCount - 1].endGranule : 0;
}

// GCC's amdgcn code cannot have a stack across a multiple of 4 GiB.
void SegmentPool::addRegions(DeviceAddress start, uint64_t bytes) {
  allocations.push_back(start);
  uint64_t granule = uint64_t{1} << shape.granuleShift;
  DeviceAddress end = (start + bytes) / granule * granule;
  for (start = alignUp(start, granule);
       start < end && regionCount < abi::MostPoolRegions;) {
    DeviceAddress edge =
        isPaged ? end
                : std::min(end, alignUp(start + 1, abi::StackSegmentBytes));
    auto first = static_cast<uint32_t>(capacity());
    mailbox().regions[regionCount++] = {
        start, first, static_cast<uint32_t>(first + (edge - start) / granule)};
    start = edge;
  }
}

/// Settles for less if it must. Returns whether it got any.
bool SegmentPool::allocate(uint64_t bytes, uint64_t leastBytes) {
  Result<DeviceAddress> address = device.allocate(bytes);
  while (!address && bytes > leastBytes)
    address = device.allocate(bytes = std::max(bytes / 2, leastBytes));
  if (!address)
    return false;
  addRegions(*address, bytes);
  Statistics::get().add("stack_allocations", 1);
  hold(held + bytes);
  return true;
}

bool SegmentPool::answerRequest() {
  uint64_t request = __atomic_load_n(&mailbox().request, __ATOMIC_RELAXED);
  if (request >> 32 != regionCount + 1 ||
      mailbox().regionCount & abi::PoolIsComplete)
    return false;
  uint64_t left = shape.mostBytes - held;
  uint64_t wanted = (request & UINT32_MAX) << shape.granuleShift;
  uint64_t bytes = alignUp(std::max(wanted, held / 2), LeastRegionBytes);
  uint32_t before = regionCount;
  isShort = left && !allocate(std::min(bytes, left), LeastRegionBytes);
  bool isComplete = regionCount == before || held == shape.mostBytes;
  __atomic_store_n(&mailbox().regionCount,
                   regionCount | (isComplete ? abi::PoolIsComplete : 0),
                   __ATOMIC_RELEASE);
  return true;
}

void SegmentPool::watchRequests() {
  std::unique_lock lock(mutex);
  for (auto pause = ShortestPause; !isEnding;) {
    bool isFresh = std::exchange(hasNewLaunch, false);
    lock.unlock();
    pause = answerRequest() ? ShortestPause : std::min(2 * pause, LongestPause);
    bool isIdle = !isFresh && pause == LongestPause && !device.isBusy();
    lock.lock();
    if (isIdle) {
      changed.wait(lock, [&] { return hasNewLaunch || isEnding; });
      pause = ShortestPause;
    } else {
      changed.wait_for(lock, pause, [&] { return isEnding; });
    }
  }
}

void SegmentPool::serveLaunch() {
  if (isPaged)
    hold(usedBytes());
  std::unique_lock lock(mutex);
  if (!std::exchange(hasNewLaunch, true)) {
    lock.unlock();
    changed.notify_one();
  }
}

uint64_t SegmentPool::usedBytes() const {
  uint64_t granules = __atomic_load_n(&mailbox().extent, __ATOMIC_RELAXED);
  return std::min(granules << shape.granuleShift, shape.mostBytes);
}

void SegmentPool::reportRefusal() {
  std::lock_guard lock(pools().mutex);
  for (const SegmentPool *pool : pools().all)
    if (pool->heapState() == abi::HeapHasRefused &&
        !std::exchange(pools().hasReported, true))
      std::fprintf(stderr,
                   "warpstack: the device's heap has had no memory for an "
                   "allocation; it shares %" PRIu64 " MiB with the stacks that "
                   "grow, which WARPSTACK_MEMORY_LIMIT can raise\n",
                   pool->shape.mostBytes >> 20);
}

std::optional<SegmentPool::Sample> SegmentPool::takeSample() {
  uint64_t word = __atomic_exchange_n(&mailbox().sample, 0, __ATOMIC_RELAXED);
  if (!word)
    return std::nullopt;
  return Sample{static_cast<uint32_t>(word >> 32), static_cast<uint32_t>(word)};
}

Result<uint64_t> SegmentPool::takeDeepestBytes() {
  DeviceAddress word = record + offsetof(abi::SegmentPool, deepestBytes);
  uint32_t bytes = 0, zero = 0;
  WARPSTACK_TRY(device.read(&bytes, word, sizeof bytes));
  WARPSTACK_TRY(device.write(word, &zero, sizeof zero));
  return bytes;
}

} // namespace warpstack
