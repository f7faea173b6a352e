// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Files and directories in an arena, with Linux's results and errors. The
// caller holds the arena's lock. The host runs this code too, on a copy.
#pragma once

#include "entry-abi/FileArena.h"

namespace warpstack::device::memory {

using abi::FileArena;
using abi::FileNode;

/// Items are numbered from one.
template <typename Item>
Item &itemOf(FileArena &arena, const abi::ArenaTable &table, uint32_t number) {
  return reinterpret_cast<Item *>(reinterpret_cast<uint64_t>(&arena) +
                                  table.offset)[number - 1];
}

inline FileNode &nodeAt(FileArena &arena, uint32_t number) {
  return itemOf<FileNode>(arena, arena.nodes, number);
}

constexpr uint32_t Fanout = abi::ArenaBlockBytes / sizeof(uint32_t);
constexpr uint64_t MaxFileBytes =
    uint64_t{abi::ArenaBlockBytes} * Fanout * Fanout;

/// A block, as a table of the numbers of others.
inline uint32_t *numbersIn(FileArena &arena, uint32_t block) {
  return itemOf<uint32_t[Fanout]>(arena, arena.blocks, block);
}

inline bool isDirectory(const FileNode &node) {
  return node.mode & abi::DirectoryType;
}

// Contents. An offset is never negative.

int64_t read(FileArena &arena, FileNode &node, uint64_t offset, void *to,
             uint64_t count);
/// Writes as much as fits.
int64_t write(FileArena &arena, FileNode &node, uint64_t offset,
              const void *from, uint64_t count);
int64_t resize(FileArena &arena, FileNode &node, uint64_t size);

// Names. The root is also the working directory.

/// These give a node's number.
int64_t find(FileArena &arena, const char *path);
int64_t open(FileArena &arena, const char *path, uint32_t flags, uint32_t mode);
int64_t reopen(FileArena &arena, uint32_t number, uint32_t flags);

void close(FileArena &arena, uint32_t number);
void describe(FileArena &arena, uint32_t number, abi::FileStatus &status);
int64_t makeDirectory(FileArena &arena, const char *path, uint32_t mode);
int64_t removeDirectory(FileArena &arena, const char *path);
int64_t unlink(FileArena &arena, const char *path);
int64_t rename(FileArena &arena, const char *from, const char *to);

} // namespace warpstack::device::memory
