// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The layout of the memory store. It holds no address, so that the host can
// fill and read a copy of it with the code that the device runs.
#pragma once

#include "entry-abi/FileProtocol.h"

namespace warpstack::abi {

/// Blocks and nodes are numbered from one, and zero means none.
constexpr uint32_t ArenaBlockBytes = 4096;
constexpr uint32_t RootNode = 1;
constexpr uint32_t ArenaBuckets = 1024;

/// Why a file may lack some of what was meant for it.
enum NodeMark : uint32_t {
  /// It has been opened for writing, and is still open.
  BeingWritten = 1U << 30,
  /// A write has found no room since the file was last empty.
  CutShort = 1U << 31,
};

/// A file or a directory.
struct FileNode {
  /// A FileType, the permissions and NodeMarks. Zero in a free node.
  uint32_t mode;
  /// Zero once the name is removed. The root is its own parent.
  uint32_t parent;
  /// In its bucket, or in the free list.
  uint32_t next;
  uint32_t openCount;
  uint32_t children;
  uint32_t firstBlock;
  /// For the other blocks: a block of numbers of blocks of their numbers. A
  /// missing block reads as zeros.
  uint32_t index;
  uint32_t dataBlocks;
  uint64_t size;
  uint8_t nameBytes;
  char name[MaxNameBytes];
};
static_assert(sizeof(FileNode) == 296);

/// Only the first `used` items have ever been touched.
struct ArenaTable {
  /// From the start of the FileArena. It may wrap round, and lead to
  /// host-mapped memory.
  uint64_t offset;
  uint32_t count;
  uint32_t used;
  uint32_t freeList;
  uint32_t reserved;
};

struct FileArena {
  uint32_t lock;
  /// The permissions that new files do not get.
  uint32_t creationMask;
  ArenaTable nodes;
  /// A free block starts with the number of the next.
  ArenaTable blocks;
  /// Nodes by their parent and name.
  uint32_t buckets[ArenaBuckets];
};
static_assert(sizeof(FileArena) == 4152);

} // namespace warpstack::abi
