// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// newlib's system calls, over the file library. The plugin gives them their own
// names in a program that has Fortran I/O. Flags, errors and `struct stat` are
// newlib's here, and Linux's in the library.
#include "runtime-stubs/device/gcc/amdgcn/Console.h"

#pragma omp declare target
#include "runtime-stubs/device/files/Api.h"
#include "runtime-stubs/device/files/Call.h"
#include "runtime-stubs/device/files/Streams.h"

extern "C" int *__errno() noexcept;

namespace warpstack::device {
namespace {

enum NewlibFlag : uint32_t {
  NewlibAppend = 0x8,
  NewlibCreate = 0x200,
  NewlibTruncate = 0x400,
  NewlibExclusive = 0x800,
};

struct NewlibStatus {
  /// The device and the inode, of 16 bits each.
  uint32_t identity;
  uint32_t mode;
  uint16_t links, user, group, specialDevice;
  int64_t size;
  int64_t times[3][2];
  int64_t blockBytes, sectors;
  int64_t spare[2];
};
static_assert(sizeof(NewlibStatus) == 104);

/// The numbers up to ERANGE are the same in both.
int toNewlibError(int error) {
  constexpr int LinuxLoop = 40;
  constexpr int LinuxQuota = 122;
  switch (error) {
  case abi::NotImplemented:
    return 88;
  case abi::NotEmpty:
    return 90;
  case abi::NameTooLong:
    return 91;
  case LinuxLoop:
    return 92;
  case LinuxQuota:
    return 132;
  case abi::NotSupported:
    return 134;
  case abi::ValueOverflow:
    return 139;
  default:
    return error <= abi::OutOfRange ? error : abi::InputOutput;
  }
}

[[gnu::noinline]] int64_t toNewlib(int64_t result) {
  if (result < 0)
    *__errno() = toNewlibError(*errnoLocation());
  return result;
}

int describe(int result, const abi::FileStatus &from, NewlibStatus &to) {
  if (result < 0)
    return toNewlib(result);
  to = {};
  // libgfortran refuses to open a file that seems to be open already. Inodes of
  // one device that differ in their low halves stay different.
  to.identity =
      from.inode + (from.device ^ from.inode >> 32) * 0x9e3779b1 + 0x85ebca6b;
  to.mode = from.mode;
  to.links = from.links;
  to.user = from.user;
  to.group = from.group;
  to.size = from.size;
  for (int time = 0; time < 3; ++time) {
    to.times[time][0] = from.times[time][0];
    to.times[time][1] = from.times[time][1];
  }
  to.blockBytes = from.blockBytes;
  to.sectors = from.sectors;
  return 0;
}

/// Writes go through a stream, which saves each its round trip.
int64_t writeThroughStream(int descriptor, const void *from, size_t count) {
  return onDescriptor("write", descriptor, [&](Descriptor &file) -> int64_t {
    if (!file.streamFlags && file.openFlags & abi::OpenAccessMask)
      file.streamFlags = abi::StreamWrites;
    uint64_t done = writeStream(file, from, count);
    return done || !count ? done : -int64_t{*errnoLocation()};
  });
}

} // namespace

extern "C" {

int __warpstack_newlib_open(const char *path, int given, ...) {
  uint32_t flags = (given & abi::OpenAccessMask) |
                   (given & NewlibAppend ? +abi::OpenAppend : 0) |
                   (given & NewlibCreate ? +abi::OpenCreate : 0) |
                   (given & NewlibTruncate ? +abi::OpenTruncate : 0) |
                   (given & NewlibExclusive ? +abi::OpenExclusive : 0);
  WARPSTACK_WITH_LIST(
      given,
      toNewlib(gpu_open(
          path, flags,
          given & NewlibCreate ? ArgumentCursor(list).next<uint32_t>() : 0)));
}

/// A scratch file is in memory, as tmpfile's is, and has no name to unlink.
int __warpstack_newlib_mkostemp(char *name, int) {
  *name = 0;
  Stream *stream = gpu_tmpfile();
  return toNewlib(stream ? gpu_fileno(stream) : -1);
}

int __warpstack_newlib_close(int descriptor) {
  return toNewlib(gpu_close(descriptor));
}

int64_t __warpstack_newlib_read(int descriptor, void *to, size_t count) {
  return toNewlib(gpu_read(descriptor, to, count));
}

/// A kernel with no file service may call this from the red zone.
[[gnu::no_stack_protector]] int64_t
__warpstack_newlib_write(int descriptor, const void *from, size_t count) {
  if (!findFileService())
    return __warpstack_console_write(descriptor, from, count);
  __warpstack_end_after_exit();
  return toNewlib(writeThroughStream(descriptor, from, count));
}

int64_t __warpstack_newlib_lseek(int descriptor, int64_t offset, int whence) {
  return toNewlib(gpu_lseek(descriptor, offset, whence));
}

int __warpstack_newlib_fstat(int descriptor, NewlibStatus *status) {
  // The standard streams may be shared with the host, so none must seem to be
  // a file that can be buffered and sought in.
  if (descriptor >= 0 && descriptor < abi::FirstFileHandle)
    return toNewlib(failWith(abi::InputOutput));
  abi::FileStatus found;
  return describe(gpu_fstat(descriptor, &found), found, *status);
}

int __warpstack_newlib_stat(const char *path, NewlibStatus *status) {
  abi::FileStatus found;
  return describe(gpu_stat(path, &found), found, *status);
}

int __warpstack_newlib_unlink(const char *path) {
  return toNewlib(*path ? gpu_unlink(path) : failWith(abi::NoEntry));
}

int __warpstack_newlib_rename(const char *from, const char *to) {
  return toNewlib(gpu_rename(from, to));
}

int __warpstack_newlib_ftruncate(int descriptor, int64_t size) {
  return toNewlib(gpu_ftruncate(descriptor, size));
}

} // extern "C"
} // namespace warpstack::device
#pragma omp end declare target
