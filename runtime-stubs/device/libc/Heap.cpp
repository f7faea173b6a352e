// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// malloc and free, on the pool that stacks grow into. A large block is a run of
// granules, and goes back to the pool. Small ones are cut from slabs, and are
// used again for blocks of their size.
#include "runtime-stubs/device/libc/Heap.h"

#include "runtime-stubs/device/Fault.h"
#include "runtime-stubs/device/growth/Pool.h"
#include "runtime-stubs/device/libc/FreeLists.h"
#include "runtime-stubs/device/libc/HeapPlatform.h"

using namespace warpstack;
using namespace warpstack::device;

namespace {

constexpr uint32_t SlabBytes = 4096;
/// With their headers, small blocks have 32, 48, 64, 96 bytes and so on.
constexpr uint32_t Sizes = 13;
constexpr uint32_t ListsOfSize = 128;
/// How many other threads' lists are tried before the heap grows.
constexpr uint32_t Visits = 4;

constexpr uint32_t bytesOfSize(uint32_t size) {
  return (32 + size % 2 * 16) << size / 2;
}

} // namespace

struct WarpstackHeap {
  /// Known from the first allocation on, for kernels that are not told.
  uint64_t pool;
  /// By size: the list where a visit has last found a block.
  uint32_t richList[Sizes];
  FreeList lists[Sizes * ListsOfSize];
};
/// Weak, so that linked units share one.
[[gnu::weak]] WarpstackHeap __warpstack_heap;

namespace {

[[gnu::noinline]] uint64_t findPool() {
  const auto *launch = at<abi::HeapLaunchBlock>(__warpstack_heap_launch());
  return launch && launch->size >= sizeof *launch && launch->heapPool
             ? launch->heapPool
             : __warpstack_heap.pool;
}

[[noreturn, gnu::noinline]] void refuse(const char *what, const void *memory) {
  if (uint64_t launch = __warpstack_heap_launch())
    reportFault(*at<abi::LaunchBlock>(launch), abi::HeapMisused,
                reinterpret_cast<uint64_t>(memory), 0, what);
  trap();
}

[[gnu::noinline]] BlockHeader *takeLarge(uint64_t address, uint64_t bytes) {
  Pool pool(address);
  if (__warpstack_heap.pool != address) {
    pool.reportHeap(abi::HeapUsed);
    __warpstack_heap.pool = address;
  }
  uint64_t count = ((bytes - 1) >> pool.granuleShift()) + 1;
  uint32_t first =
      count > abi::MostGranules ? Pool::None : pool.tryToTake(count);
  if (first == Pool::None) {
    pool.reportHeap(abi::HeapHasRefused);
    return nullptr;
  }
  auto *block = at<BlockHeader>(pool.addressOf(first));
  block->link = uint64_t{first} << 32 | count;
  block->list = BlockHeader::Large;
  return block;
}

[[gnu::noinline]] void giveLargeBack(uint64_t pool, uint64_t link) {
  Pool(pool).giveBack(link >> 32, static_cast<uint32_t>(link));
}

[[gnu::noinline]] BlockHeader *popFrom(uint32_t size, uint32_t list) {
  return __warpstack_heap.lists[size * ListsOfSize + list % ListsOfSize].pop();
}

/// Visits go round all the lists in time, so no free block is lost for good.
BlockHeader *findFree(uint32_t size, uint32_t own, uint32_t visits) {
  BlockHeader *block = popFrom(size, own);
  uint32_t *rich = &__warpstack_heap.richList[size];
  for (uint32_t visit = 0; !block && visit < visits; ++visit)
    block = popFrom(size, visit ? fetchAndAdd(rich, 1) + 1 : loadFresh(rich));
  return block;
}

BlockHeader *takeSmall(uint64_t pool, uint32_t size) {
  uint32_t own = threadNumber() % ListsOfSize;
  uint32_t list = size * ListsOfSize + own, bytes = bytesOfSize(size);
  for (;;) {
    if (BlockHeader *block = findFree(size, own, Visits))
      return block;
    BlockHeader *slab = takeLarge(pool, SlabBytes);
    if (!slab)
      return findFree(size, own, ListsOfSize + 1);
    uint64_t link = slab->link, start = reinterpret_cast<uint64_t>(slab);
    for (uint32_t offset = 0; offset + bytes <= SlabBytes; offset += bytes)
      *at<BlockHeader>(start + offset) = {
          offset + 2 * bytes <= SlabBytes ? start + offset + bytes : 0, list,
          BlockHeader::Free};
    // Of the threads that found the list empty, only one keeps its slab.
    if (__warpstack_heap.lists[list].fill(*at<BlockHeader>(start + bytes)))
      return slab;
    giveLargeBack(pool, link);
  }
}

/// Null if the memory is not the pool's.
[[gnu::noinline]] BlockHeader *headerOf(uint64_t pool, void *memory) {
  auto address = reinterpret_cast<uint64_t>(memory);
  if (!pool || !Pool(pool).contains(address))
    return nullptr;
  BlockHeader *block = static_cast<BlockHeader *>(memory) - 1;
  if (address % alignof(BlockHeader) || block->state != BlockHeader::Live)
    refuse("it is no block of the heap, or has been freed", memory);
  return block->list == BlockHeader::Aligned ? at<BlockHeader>(block->link)
                                             : block;
}

size_t roomIn(uint64_t pool, const BlockHeader &block, const void *memory) {
  uint64_t bytes = block.list == BlockHeader::Large
                       ? (block.link & UINT32_MAX) << Pool(pool).granuleShift()
                       : bytesOfSize(block.list / ListsOfSize);
  return reinterpret_cast<const char *>(&block) + bytes -
         static_cast<const char *>(memory);
}

} // namespace

extern "C" {

[[gnu::noinline]] void *__warpstack_malloc(size_t bytes) {
  uint64_t pool = findPool();
  if (!pool)
    return takeStock(bytes);
  bytes = least<size_t>(bytes, INT64_MAX) + sizeof(BlockHeader);
  uint32_t size = 0;
  while (size < Sizes && bytesOfSize(size) < bytes)
    ++size;
  BlockHeader *block =
      size < Sizes ? takeSmall(pool, size) : takeLarge(pool, bytes);
  if (!block)
    return nullptr;
  block->state = BlockHeader::Live;
  return block + 1;
}

[[gnu::noinline]] void __warpstack_free(void *memory) {
  if (!memory)
    return;
  uint64_t pool = findPool();
  BlockHeader *block = headerOf(pool, memory);
  if (!block)
    return freeStock(memory);
  static_cast<BlockHeader *>(memory)[-1].state = BlockHeader::Free;
  if (block->list == BlockHeader::Large)
    giveLargeBack(pool, block->link);
  else
    __warpstack_heap.lists[block->list].push(*block);
}

void *__warpstack_aligned_alloc(size_t alignment, size_t bytes) {
  if (alignment <= alignof(BlockHeader))
    return __warpstack_malloc(bytes);
  if (alignment & (alignment - 1) || (alignment | bytes) > INT64_MAX ||
      !findPool())
    return nullptr;
  auto start =
      reinterpret_cast<uint64_t>(__warpstack_malloc(bytes + alignment));
  if (!start)
    return nullptr;
  auto *memory = at<BlockHeader>((start + alignment) & -alignment);
  at<BlockHeader>(start)[-1].state = BlockHeader::Free;
  memory[-1] = {start - sizeof(BlockHeader), BlockHeader::Aligned,
                BlockHeader::Live};
  return memory;
}

size_t __warpstack_malloc_usable_size(void *memory) {
  uint64_t pool = findPool();
  const BlockHeader *block = headerOf(pool, memory);
  return block ? roomIn(pool, *block, memory) : 0;
}

[[gnu::noinline]] void *__warpstack_realloc(void *memory, size_t bytes) {
  if (!memory)
    return __warpstack_malloc(bytes);
  if (!bytes) {
    __warpstack_free(memory);
    return nullptr;
  }
  size_t room = __warpstack_malloc_usable_size(memory);
  if (!room) {
    if constexpr (HasStockRealloc)
      return __builtin_realloc(memory, bytes);
    refuse("it is from the toolchain's own heap, which has no realloc", memory);
  }
  if (bytes <= room && bytes + alignof(BlockHeader) >= room / 2)
    return memory;
  // A block that grows by steps is copied only a few times.
  void *moved = __warpstack_malloc(bytes > room && bytes > SlabBytes
                                       ? greatest(bytes, room + room / 4)
                                       : bytes);
  if (!moved)
    return bytes <= room ? memory : nullptr;
  __builtin_memcpy(__builtin_assume_aligned(moved, alignof(BlockHeader)),
                   __builtin_assume_aligned(memory, alignof(BlockHeader)),
                   least(bytes, room));
  __warpstack_free(memory);
  return moved;
}

} // extern "C"
