// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/device/files/Descriptors.h"

#include "runtime-stubs/device/files/BufferStore.h"
#include "runtime-stubs/device/files/Bytes.h"
#include "runtime-stubs/device/files/HostStore.h"
#include "runtime-stubs/device/files/Lock.h"
#include "runtime-stubs/device/files/MemoryStore.h"

namespace warpstack::device {
namespace {

using abi::FileOperation;
using abi::FileStore;

/// The arena, for as long as this lives.
class LockedArena {
public:
  LockedArena()
      : arena(*at<abi::FileArena>(fileService().annex.arena)),
        guard(arena.lock) {}

  operator abi::FileArena &() const { return arena; }
  abi::FileNode &nodeOf(const Descriptor &file) const {
    return memory::nodeAt(arena, file.handle);
  }

private:
  abi::FileArena &arena;
  LockGuard guard;
};

bool isOnHost(const Descriptor &file) { return file.store == FileStore::Host; }
bool isBuffer(const Descriptor &file) {
  return file.store == FileStore::Buffer;
}
bool pathsAreOnHost() { return fileService().store == FileStore::Host; }

bool allows(const Descriptor &file, abi::OpenFlag access) {
  uint32_t granted = file.openFlags & abi::OpenAccessMask;
  return granted == access || granted == abi::OpenReadWrite;
}

[[gnu::noinline]] int64_t checkPath(const char *path) {
  if (!path)
    return -abi::BadAddress;
  return textLength(path, abi::MaxPathBytes) == abi::MaxPathBytes
             ? -abi::NameTooLong
             : 0;
}

int64_t openHandle(FileStore store, const char *path, uint32_t flags,
                   uint32_t mode) {
  if (int64_t error = checkPath(path))
    return error;
  if (store == FileStore::Host)
    return host::ask({FileOperation::Open, 0, flags, mode}, nullptr, nullptr,
                     path);
  return memory::open(LockedArena(), path, flags, mode);
}

int64_t closeHandle(const Descriptor &file) {
  if (isOnHost(file))
    return host::ask(FileOperation::Close, file.handle);
  if (!isBuffer(file))
    memory::close(LockedArena(), file.handle);
  return 0;
}

void bind(Descriptor &file, FileStore store, int64_t handle, uint32_t flags) {
  file.store = store;
  file.handle = static_cast<int32_t>(handle);
  file.openFlags = flags;
  file.position = 0;
  file.refills = 0;
}

} // namespace

[[gnu::noinline]] int64_t openFile(FileStore store, const char *path,
                                   uint32_t flags, uint32_t mode) {
  Descriptor *file = takeDescriptor();
  if (!file)
    return -abi::TooManyOpen;
  int64_t handle = openHandle(store, path, flags, mode);
  if (handle < 0) {
    freeDescriptor(*file);
    return handle;
  }
  LockGuard guard(lockOf(*file));
  bind(*file, store, handle, flags);
  return numberOf(*file);
}

int64_t openBuffer(void *bytes, uint64_t size, uint32_t flags) {
  if (size > buffer::MaxBytes)
    return -abi::Invalid;
  Descriptor *file = takeDescriptor();
  if (!file)
    return -abi::TooManyOpen;
  LockGuard guard(lockOf(*file));
  bind(*file, FileStore::Buffer, static_cast<int64_t>(size), flags);
  buffer::open(*file, static_cast<char *>(bytes));
  return numberOf(*file);
}

int64_t replaceFile(Descriptor &file, const char *path, uint32_t flags) {
  FileStore store = path ? fileService().store : file.store;
  int64_t handle = 0;
  if (path)
    handle = openHandle(store, path, flags, 0666);
  else if (isBuffer(file))
    handle = -abi::BadDescriptor;
  else if (flags & abi::OpenExclusive && flags & abi::OpenCreate)
    handle = -abi::Exists;
  else if (isOnHost(file))
    handle = host::ask(FileOperation::Reopen, file.handle, flags);
  else
    handle = memory::reopen(LockedArena(), file.handle, flags);
  if (handle < 0)
    return handle;
  closeHandle(file);
  dropReadAhead(file);
  bind(file, store, handle, flags);
  return 0;
}

[[gnu::noinline]] int64_t closeFile(Descriptor &file) {
  int64_t result = closeHandle(file);
  dropReadAhead(file);
  file.store = FileStore::None;
  file.refills = 0;
  file.streamFlags = 0;
  file.generation = (file.generation + 1) % abi::StreamGenerations;
  if (!isBorrower(file))
    freeDescriptor(file);
  return result;
}

[[gnu::noinline]] int64_t readFile(Descriptor &file, void *to, uint64_t count,
                                   int64_t offset) {
  if (!allows(file, abi::OpenReadOnly))
    return -abi::BadDescriptor;
  if (!to && count)
    return -abi::BadAddress;
  if (isOnHost(file))
    return host::read(file.handle, offset, to, count);
  if (isBuffer(file))
    return buffer::read(file, to, count);
  LockedArena arena;
  bool advances = offset == abi::AtPosition;
  int64_t done = memory::read(arena, arena.nodeOf(file),
                              advances ? file.position : offset, to, count);
  if (advances && done > 0)
    file.position += done;
  return done;
}

[[gnu::noinline]] int64_t writeFile(Descriptor &file, const void *from,
                                    uint64_t count, int64_t offset) {
  if (!allows(file, abi::OpenWriteOnly))
    return -abi::BadDescriptor;
  if (!from && count)
    return -abi::BadAddress;
  if (isOnHost(file))
    return host::write(file.handle, offset, from, count);
  if (isBuffer(file))
    return buffer::write(file, from, count);
  LockedArena arena;
  abi::FileNode &node = arena.nodeOf(file);
  bool advances = offset == abi::AtPosition;
  // As on Linux, even pwrite appends.
  if (file.openFlags & abi::OpenAppend)
    offset = static_cast<int64_t>(node.size);
  else if (advances)
    offset = file.position;
  int64_t done = memory::write(arena, node, offset, from, count);
  if (advances && done > 0)
    file.position = offset + done;
  return done;
}

[[gnu::noinline]] int64_t seekFile(Descriptor &file, int64_t offset,
                                   uint32_t whence) {
  if (isOnHost(file))
    return host::ask(FileOperation::Seek, file.handle, whence, offset);
  if (isBuffer(file))
    return buffer::seek(file, offset, whence);
  if (whence > abi::NextHole)
    return -abi::Invalid;
  uint64_t target = offset;
  if (whence == abi::FromCurrent) {
    target += file.position;
  } else if (whence != abi::FromStart) {
    uint64_t size = LockedArena().nodeOf(file).size;
    if (whence == abi::FromEnd)
      target += size;
    else if (target >= size)
      return -abi::NoSuchAddress;
    else if (whence == abi::NextHole)
      target = size;
  }
  if (target > INT64_MAX)
    return -abi::Invalid;
  return file.position = static_cast<int64_t>(target);
}

int64_t truncateFile(Descriptor &file, int64_t size) {
  if (isOnHost(file))
    return host::ask(FileOperation::Truncate, file.handle, 0, size);
  if (size < 0 || !allows(file, abi::OpenWriteOnly))
    return -abi::Invalid;
  LockedArena arena;
  return memory::resize(arena, arena.nodeOf(file), size);
}

int64_t synchronizeFile(Descriptor &file) {
  return isOnHost(file) ? host::ask(FileOperation::Synchronize, file.handle)
                        : 0;
}

int64_t makeAppending(Descriptor &file) {
  file.openFlags |= abi::OpenAppend;
  return isOnHost(file) ? host::ask(FileOperation::Append, file.handle) : 0;
}

int64_t describeFile(Descriptor &file, abi::FileStatus *status) {
  if (!status)
    return -abi::BadAddress;
  if (isOnHost(file))
    return host::ask(
        {FileOperation::Status, file.handle, 0, 0, 0, 0, sizeof *status},
        nullptr, status);
  memory::describe(LockedArena(), file.handle, *status);
  return 0;
}

int64_t describePath(const char *path, abi::FileStatus *status) {
  if (int64_t error = status ? checkPath(path) : -abi::BadAddress)
    return error;
  if (pathsAreOnHost())
    return host::ask({FileOperation::PathStatus, 0, 0, 0, 0, 0, sizeof *status},
                     nullptr, status, path);
  LockedArena arena;
  int64_t number = memory::find(arena, path);
  if (number < 0)
    return number;
  memory::describe(arena, number, *status);
  return 0;
}

int64_t makeDirectory(const char *path, uint32_t mode) {
  if (int64_t error = checkPath(path))
    return error;
  if (pathsAreOnHost())
    return host::ask({FileOperation::MakeDirectory, 0, 0, mode}, nullptr,
                     nullptr, path);
  return memory::makeDirectory(LockedArena(), path, mode);
}

int64_t removeDirectory(const char *path) {
  if (int64_t error = checkPath(path))
    return error;
  if (pathsAreOnHost())
    return host::ask({FileOperation::RemoveDirectory}, nullptr, nullptr, path);
  return memory::removeDirectory(LockedArena(), path);
}

int64_t unlinkPath(const char *path) {
  if (int64_t error = checkPath(path))
    return error;
  if (pathsAreOnHost())
    return host::ask({FileOperation::Unlink}, nullptr, nullptr, path);
  return memory::unlink(LockedArena(), path);
}

int64_t renamePath(const char *from, const char *to) {
  if (int64_t error = checkPath(from))
    return error;
  if (int64_t error = checkPath(to))
    return error;
  if (pathsAreOnHost())
    return host::ask({FileOperation::Rename}, nullptr, nullptr, from, to);
  return memory::rename(LockedArena(), from, to);
}

[[gnu::noinline]] void dropReadAhead(Descriptor &file) {
  if (file.largeBuffer)
    unlock(fileService().largeBufferLocks[file.largeBuffer - 1]);
  file.largeBuffer = 0;
  if (!isBuffer(file))
    file.refills = 0;
  file.next = file.end = 0;
}

} // namespace warpstack::device
