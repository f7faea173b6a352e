// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The blocks of a file in the memory store. Bytes past a file's end may hold
// anything, and are cleared only if the file grows over them.
#include "runtime-stubs/device/files/Bytes.h"
#include "runtime-stubs/device/files/MemoryStore.h"

namespace warpstack::device::memory {
namespace {

constexpr uint64_t BlockBytes = abi::ArenaBlockBytes;

char *bytesOf(FileArena &arena, uint32_t block) {
  return reinterpret_cast<char *>(numbersIn(arena, block));
}

uint32_t takeBlock(FileArena &arena) {
  abi::ArenaTable &blocks = arena.blocks;
  if (uint32_t block = blocks.freeList) {
    blocks.freeList = *numbersIn(arena, block);
    return block;
  }
  return blocks.used < blocks.count ? ++blocks.used : 0;
}

void freeBlock(FileArena &arena, uint32_t &block) {
  *numbersIn(arena, block) = arena.blocks.freeList;
  arena.blocks.freeList = block;
  block = 0;
}

/// Where the number of the block with `offset` is kept, if anywhere.
[[gnu::noinline]] uint32_t *findEntry(FileArena &arena, FileNode &node,
                                      uint64_t offset, bool grow) {
  auto place = static_cast<uint32_t>(offset / BlockBytes);
  if (place == 0)
    return &node.firstBlock;
  uint32_t *entry = &node.index;
  for (int level = 0; level < 2; ++level) {
    if (!*entry) {
      *entry = grow ? takeBlock(arena) : 0;
      if (!*entry)
        return nullptr;
      zeroBytes(bytesOf(arena, *entry), BlockBytes);
    }
    entry = numbersIn(arena, *entry) +
            (level == 0 ? place / Fanout : place % Fanout);
  }
  return entry;
}

/// Before the file grows to `size`, over bytes that nothing wrote.
void clearTail(FileArena &arena, FileNode &node, uint64_t size) {
  uint64_t kept = node.size % BlockBytes;
  if (size <= node.size || kept == 0)
    return;
  uint32_t *entry = findEntry(arena, node, node.size, false);
  if (entry && *entry)
    zeroBytes(bytesOf(arena, *entry) + kept,
              lesser(BlockBytes - kept, size - node.size));
}

/// Keeps the first `kept` blocks. The last are freed first, so that the next
/// file gets them in rising order.
void freeBlocks(FileArena &arena, FileNode &node, uint64_t kept) {
  uint64_t had = (node.size + BlockBytes - 1) / BlockBytes;
  // A write that found no space may have left a table past the end.
  for (uint32_t group = node.index ? Fanout : 0; group-- > kept / Fanout;) {
    uint32_t &table = numbersIn(arena, node.index)[group];
    if (!table)
      continue;
    uint64_t first = uint64_t{group} * Fanout;
    for (uint64_t place = lesser(had, first + Fanout);
         place > first && place > kept; --place)
      if (uint32_t &block = numbersIn(arena, table)[place - 1 - first]) {
        freeBlock(arena, block);
        --node.dataBlocks;
      }
    if (kept <= first || kept == 1)
      freeBlock(arena, table);
  }
  if (kept <= 1 && node.index)
    freeBlock(arena, node.index);
  if (kept == 0 && node.firstBlock) {
    freeBlock(arena, node.firstBlock);
    --node.dataBlocks;
  }
}

} // namespace

int64_t read(FileArena &arena, FileNode &node, uint64_t offset, void *to,
             uint64_t count) {
  if (isDirectory(node))
    return -abi::IsDirectory;
  count = offset < node.size ? lesser(count, node.size - offset) : 0;
  for (uint64_t done = 0; done < count;) {
    uint64_t within = (offset + done) % BlockBytes;
    uint64_t part = lesser(count - done, BlockBytes - within);
    char *target = static_cast<char *>(to) + done;
    uint32_t *entry = findEntry(arena, node, offset + done, false);
    if (entry && *entry)
      copyBytes(target, bytesOf(arena, *entry) + within, part);
    else
      zeroBytes(target, part);
    done += part;
  }
  return static_cast<int64_t>(count);
}

int64_t write(FileArena &arena, FileNode &node, uint64_t offset,
              const void *from, uint64_t count) {
  if (count == 0)
    return 0;
  if (offset >= MaxFileBytes)
    return -abi::FileTooLarge;
  count = lesser(count, MaxFileBytes - offset);
  clearTail(arena, node, offset);

  uint64_t done = 0;
  while (done < count) {
    uint64_t within = (offset + done) % BlockBytes;
    uint64_t part = lesser(count - done, BlockBytes - within);
    uint32_t *entry = findEntry(arena, node, offset + done, true);
    if (entry && !*entry) {
      *entry = takeBlock(arena);
      node.dataBlocks += *entry != 0;
      bool fillsHole = offset + done + part < node.size;
      if (*entry && part < BlockBytes)
        zeroBytes(bytesOf(arena, *entry), fillsHole ? BlockBytes : within);
    }
    if (!entry || !*entry)
      break;
    copyBytes(bytesOf(arena, *entry) + within,
              static_cast<const char *>(from) + done, part);
    done += part;
  }
  if (done < count)
    node.mode |= abi::CutShort;
  if (done == 0)
    return -abi::NoSpace;
  if (offset + done > node.size)
    node.size = offset + done;
  return static_cast<int64_t>(done);
}

[[gnu::noinline]] int64_t resize(FileArena &arena, FileNode &node,
                                 uint64_t size) {
  if (size > MaxFileBytes)
    return -abi::FileTooLarge;
  clearTail(arena, node, size);
  freeBlocks(arena, node, (size + BlockBytes - 1) / BlockBytes);
  node.size = size;
  if (size == 0)
    node.mode &= ~abi::CutShort;
  return 0;
}

} // namespace warpstack::device::memory
