// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The functions on descriptors and on paths.
#include "runtime-stubs/device/files/Api.h"
#include "runtime-stubs/device/files/Call.h"

namespace warpstack::device {
namespace {

/// Here `body` gives a result of the protocol.
template <typename Body>
[[gnu::always_inline]] inline int onName(const char *function, const char *path,
                                         Body body) {
  return onPath(function, path, -1, [&] { return toLibraryResult(body()); });
}

[[gnu::noinline]] int openPath(const char *path, uint32_t flags,
                               uint32_t mode) {
  return onName("open", path, [&] {
    return openFile(fileService().store, path, flags, mode);
  });
}

} // namespace

int gpu_open(const char *path, int flags, ...) {
  bool hasMode = flags & (abi::OpenCreate | abi::OpenUnnamed);
  WARPSTACK_WITH_LIST(
      flags, openPath(path, flags,
                      hasMode ? ArgumentCursor(list).next<uint32_t>() : 0));
}

int gpu_open_2(const char *path, int flags) { return openPath(path, flags, 0); }

int gpu_creat(const char *path, uint32_t mode) {
  return openPath(
      path, abi::OpenWriteOnly | abi::OpenCreate | abi::OpenTruncate, mode);
}

int gpu_close(int descriptor) {
  return onDescriptor("close", descriptor, [](Descriptor &file) -> int64_t {
    // Only fclose may free the host's stream.
    return isBorrower(file) ? -abi::NotSupported : closeFile(file);
  });
}

int64_t gpu_read(int descriptor, void *to, size_t count) {
  return onDescriptor("read", descriptor, [&](Descriptor &file) {
    return readFile(file, to, count, abi::AtPosition);
  });
}

int64_t gpu_write(int descriptor, const void *from, size_t count) {
  return onDescriptor("write", descriptor, [&](Descriptor &file) {
    return writeFile(file, from, count, abi::AtPosition);
  });
}

int64_t gpu_pread(int descriptor, void *to, size_t count, int64_t offset) {
  return onDescriptor("pread", descriptor, [&](Descriptor &file) {
    return offset < 0 ? -abi::Invalid : readFile(file, to, count, offset);
  });
}

int64_t gpu_pwrite(int descriptor, const void *from, size_t count,
                   int64_t offset) {
  return onDescriptor("pwrite", descriptor, [&](Descriptor &file) {
    return offset < 0 ? -abi::Invalid : writeFile(file, from, count, offset);
  });
}

int64_t gpu_read_chk(int descriptor, void *to, size_t count, size_t room) {
  if (count > room)
    reportBufferOverflow();
  return gpu_read(descriptor, to, count);
}

int64_t gpu_pread_chk(int descriptor, void *to, size_t count, int64_t offset,
                      size_t room) {
  if (count > room)
    reportBufferOverflow();
  return gpu_pread(descriptor, to, count, offset);
}

int64_t gpu_lseek(int descriptor, int64_t offset, int whence) {
  return onDescriptor("lseek", descriptor, [&](Descriptor &file) {
    return seekFile(file, offset, whence);
  });
}

int gpu_ftruncate(int descriptor, int64_t size) {
  return onDescriptor("ftruncate", descriptor, [&](Descriptor &file) {
    return truncateFile(file, size);
  });
}

int gpu_fsync(int descriptor) {
  return onDescriptor("fsync", descriptor,
                      [](Descriptor &file) { return synchronizeFile(file); });
}

int gpu_fstat(int descriptor, abi::FileStatus *status) {
  return onDescriptor("fstat", descriptor, [&](Descriptor &file) {
    return describeFile(file, status);
  });
}

int gpu_stat(const char *path, abi::FileStatus *status) {
  return onName("stat", path, [&] { return describePath(path, status); });
}

int gpu_mkdir(const char *path, uint32_t mode) {
  return onName("mkdir", path, [&] { return makeDirectory(path, mode); });
}

int gpu_rmdir(const char *path) {
  return onName("rmdir", path, [&] { return removeDirectory(path); });
}

int gpu_unlink(const char *path) {
  return onName("unlink", path, [&] { return unlinkPath(path); });
}

int gpu_remove(const char *path) {
  return onName("remove", path, [&] {
    int64_t result = unlinkPath(path);
    return result == -abi::IsDirectory ? removeDirectory(path) : result;
  });
}

int gpu_rename(const char *from, const char *to) {
  return onName("rename", from, [&] { return renamePath(from, to); });
}

} // namespace warpstack::device
