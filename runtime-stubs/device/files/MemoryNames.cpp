// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The names in the memory store. Where several errors apply, the one given is
// the one that Linux finds first.
#include "runtime-stubs/device/files/Bytes.h"
#include "runtime-stubs/device/files/MemoryStore.h"

namespace warpstack::device::memory {
namespace {

/// The last part of a path, and the directory that it is in.
struct Place {
  const char *name;
  uint32_t nameBytes;
  uint32_t parent;
  /// Zero if there is nothing of that name.
  uint32_t node;
  bool endsInSlash;

  bool isDots(uint32_t count) const {
    return nameBytes == count && name[0] == '.' && name[count - 1] == '.';
  }
  /// The root, "." and ".." cannot be made, moved or removed.
  bool isFixed() const { return nameBytes == 0 || isDots(1) || isDots(2); }
  int64_t whyMissing() const {
    return nameBytes > abi::MaxNameBytes ? -abi::NameTooLong : -abi::NoEntry;
  }
};

bool sameBytes(const char *a, const char *b, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i)
    if (a[i] != b[i])
      return false;
  return true;
}

[[gnu::noinline]] uint32_t &bucketOf(FileArena &arena, uint32_t parent,
                                     const char *name, uint32_t nameBytes) {
  uint32_t hash = parent;
  for (uint32_t i = 0; i < nameBytes; ++i)
    hash = hash * 31 + static_cast<uint8_t>(name[i]);
  return arena.buckets[hash % abi::ArenaBuckets];
}

uint32_t lookUp(FileArena &arena, const Place &place) {
  if (place.isFixed())
    return place.isDots(2) ? nodeAt(arena, place.parent).parent : place.parent;
  uint32_t number = bucketOf(arena, place.parent, place.name, place.nameBytes);
  while (number) {
    const FileNode &node = nodeAt(arena, number);
    if (node.parent == place.parent && node.nameBytes == place.nameBytes &&
        sameBytes(node.name, place.name, place.nameBytes))
      break;
    number = node.next;
  }
  return number;
}

[[gnu::noinline]] void attach(FileArena &arena, uint32_t number,
                              const Place &place) {
  FileNode &node = nodeAt(arena, number);
  uint32_t &bucket = bucketOf(arena, place.parent, place.name, place.nameBytes);
  node.parent = place.parent;
  node.nameBytes = static_cast<uint8_t>(place.nameBytes);
  copyBytes(node.name, place.name, place.nameBytes);
  node.next = bucket;
  bucket = number;
  ++nodeAt(arena, place.parent).children;
}

[[gnu::noinline]] void detach(FileArena &arena, uint32_t number) {
  FileNode &node = nodeAt(arena, number);
  uint32_t *link = &bucketOf(arena, node.parent, node.name, node.nameBytes);
  while (*link != number)
    link = &nodeAt(arena, *link).next;
  *link = node.next;
  --nodeAt(arena, node.parent).children;
  node.parent = 0;
}

/// A file lasts while it has a name or is open.
[[gnu::noinline]] void freeIfUnused(FileArena &arena, uint32_t number) {
  FileNode &node = nodeAt(arena, number);
  if (node.parent || node.openCount)
    return;
  resize(arena, node, 0);
  node.mode = 0;
  node.next = arena.nodes.freeList;
  arena.nodes.freeList = number;
}

int64_t removeName(FileArena &arena, uint32_t number) {
  detach(arena, number);
  freeIfUnused(arena, number);
  return 0;
}

/// With no place, the file has no name.
[[gnu::noinline]] int64_t create(FileArena &arena, const Place *place,
                                 abi::FileType type, uint32_t mode) {
  if (place && place->nameBytes > abi::MaxNameBytes)
    return -abi::NameTooLong;
  abi::ArenaTable &nodes = arena.nodes;
  uint32_t number = nodes.freeList;
  if (number)
    nodes.freeList = nodeAt(arena, number).next;
  else if (nodes.used < nodes.count)
    number = ++nodes.used;
  else
    return -abi::NoSpace;
  FileNode &node = nodeAt(arena, number);
  zeroBytes(&node, __builtin_offsetof(FileNode, name));
  node.mode = type | (mode & 0777 & ~arena.creationMask);
  if (place)
    attach(arena, number, *place);
  return number;
}

/// Fails if a directory on the way is missing.
[[gnu::noinline]] int64_t locate(FileArena &arena, const char *path,
                                 Place &place) {
  if (!*path)
    return -abi::NoEntry;
  // Programs take /tmp for granted, so it appears when it is first used.
  bool inTmp = sameBytes(path, "/tmp/", 5);
  place.node = abi::RootNode;
  while (*path == '/')
    ++path;
  do {
    if (!place.node)
      return place.whyMissing();
    if (!isDirectory(nodeAt(arena, place.node)))
      return -abi::NotDirectory;
    place.parent = place.node;
    place.name = path;
    while (*path && *path != '/')
      ++path;
    place.nameBytes = static_cast<uint32_t>(path - place.name);
    place.endsInSlash = *path == '/';
    while (*path == '/')
      ++path;
    place.node = lookUp(arena, place);
    if (inTmp && *path && !place.node) {
      int64_t made = create(arena, &place, abi::DirectoryType, 0777);
      if (made < 0)
        return made;
      place.node = static_cast<uint32_t>(made);
    }
    inTmp = false;
  } while (*path);
  return 0;
}

bool isWithin(FileArena &arena, uint32_t number, uint32_t ancestor) {
  while (number != ancestor && number != abi::RootNode)
    number = nodeAt(arena, number).parent;
  return number == ancestor;
}

int64_t findOrCreate(FileArena &arena, const char *path, uint32_t flags,
                     uint32_t mode) {
  if (flags & abi::OpenDirectory)
    return -abi::Invalid;
  Place place;
  if (int64_t error = locate(arena, path, place))
    return error;
  if (place.endsInSlash && !place.isFixed())
    return -abi::IsDirectory;
  if (!place.node)
    return create(arena, &place, abi::RegularType, mode);
  if (flags & abi::OpenExclusive)
    return -abi::Exists;
  if (isDirectory(nodeAt(arena, place.node)))
    return -abi::IsDirectory;
  return place.node;
}

} // namespace

[[gnu::noinline]] int64_t find(FileArena &arena, const char *path) {
  Place place;
  if (int64_t error = locate(arena, path, place))
    return error;
  if (!place.node)
    return place.whyMissing();
  if (place.endsInSlash && !isDirectory(nodeAt(arena, place.node)))
    return -abi::NotDirectory;
  return place.node;
}

int64_t open(FileArena &arena, const char *path, uint32_t flags,
             uint32_t mode) {
  int64_t number = flags & abi::OpenCreate
                       ? findOrCreate(arena, path, flags, mode)
                       : find(arena, path);
  if (number < 0)
    return number;
  if (flags & abi::OpenDirectory && !isDirectory(nodeAt(arena, number)))
    return -abi::NotDirectory;
  if (flags & abi::OpenUnnamed)
    number = create(arena, nullptr, abi::RegularType, mode);
  return number < 0 ? number : reopen(arena, number, flags);
}

int64_t reopen(FileArena &arena, uint32_t number, uint32_t flags) {
  FileNode &node = nodeAt(arena, number);
  if (isDirectory(node) && flags & (abi::OpenAccessMask | abi::OpenTruncate))
    return -abi::IsDirectory;
  if (flags & abi::OpenAccessMask)
    node.mode |= abi::BeingWritten;
  if (flags & abi::OpenTruncate)
    resize(arena, node, 0);
  ++node.openCount;
  return number;
}

void close(FileArena &arena, uint32_t number) {
  if (FileNode &node = nodeAt(arena, number); --node.openCount == 0)
    node.mode &= ~abi::BeingWritten;
  freeIfUnused(arena, number);
}

void describe(FileArena &arena, uint32_t number, abi::FileStatus &status) {
  const FileNode &node = nodeAt(arena, number);
  zeroBytes(&status, sizeof status);
  status.inode = number;
  status.links = node.parent != 0;
  status.mode = node.mode & ~(abi::BeingWritten | abi::CutShort);
  status.size = static_cast<int64_t>(node.size);
  status.blockBytes = abi::ArenaBlockBytes;
  status.sectors = int64_t{node.dataBlocks} * (abi::ArenaBlockBytes / 512);
}

int64_t makeDirectory(FileArena &arena, const char *path, uint32_t mode) {
  Place place;
  if (int64_t error = locate(arena, path, place))
    return error;
  if (place.node)
    return -abi::Exists;
  return lesser<int64_t>(create(arena, &place, abi::DirectoryType, mode), 0);
}

int64_t removeDirectory(FileArena &arena, const char *path) {
  Place place;
  if (int64_t error = locate(arena, path, place))
    return error;
  if (place.isFixed())
    return -(place.isDots(1)   ? abi::Invalid
             : place.isDots(2) ? abi::NotEmpty
                               : abi::Busy);
  if (!place.node)
    return place.whyMissing();
  const FileNode &node = nodeAt(arena, place.node);
  if (!isDirectory(node))
    return -abi::NotDirectory;
  return node.children ? -abi::NotEmpty : removeName(arena, place.node);
}

int64_t unlink(FileArena &arena, const char *path) {
  int64_t number = find(arena, path);
  if (number < 0)
    return number;
  return isDirectory(nodeAt(arena, number)) ? -abi::IsDirectory
                                            : removeName(arena, number);
}

int64_t rename(FileArena &arena, const char *from, const char *to) {
  Place source;
  Place target;
  if (int64_t error = locate(arena, from, source))
    return error;
  if (int64_t error = locate(arena, to, target))
    return error;
  if (source.isFixed() || target.isFixed())
    return -abi::Busy;
  if (!source.node)
    return source.whyMissing();
  if (target.nameBytes > abi::MaxNameBytes)
    return -abi::NameTooLong;
  bool movesDirectory = isDirectory(nodeAt(arena, source.node));
  if (!movesDirectory && (source.endsInSlash || target.endsInSlash))
    return -abi::NotDirectory;
  if (isWithin(arena, target.parent, source.node))
    return -abi::Invalid;
  if (target.node == source.node)
    return 0;

  if (target.node) {
    const FileNode &replaced = nodeAt(arena, target.node);
    if (isWithin(arena, source.parent, target.node))
      return -abi::NotEmpty;
    if (isDirectory(replaced) != movesDirectory)
      return movesDirectory ? -abi::NotDirectory : -abi::IsDirectory;
    if (replaced.children)
      return -abi::NotEmpty;
    removeName(arena, target.node);
  }
  detach(arena, source.node);
  attach(arena, source.node, target);
  return 0;
}

} // namespace warpstack::device::memory
