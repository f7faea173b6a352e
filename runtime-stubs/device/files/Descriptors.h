// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The system calls, over either store. The caller holds the descriptor's lock.
// Results are those of the protocol: a negative one is an error.
#pragma once

#include "runtime-stubs/device/files/DescriptorTable.h"

namespace warpstack::device {

/// What the program calls the descriptor.
inline int fileNumberOf(const Descriptor &file) {
  return isBorrower(file) ? file.handle : static_cast<int>(numberOf(file));
}

/// Gives the descriptor's number.
int64_t openFile(abi::FileStore store, const char *path, uint32_t flags,
                 uint32_t mode);
/// The same for a descriptor that only a stream can use.
int64_t openBuffer(void *bytes, uint64_t size, uint32_t flags);
/// Puts another file behind the descriptor, or with no path the same file in
/// another way. On failure nothing changes.
int64_t replaceFile(Descriptor &file, const char *path, uint32_t flags);
/// Frees the descriptor even if it fails.
int64_t closeFile(Descriptor &file);

/// `offset` may be abi::AtPosition.
int64_t readFile(Descriptor &file, void *to, uint64_t count, int64_t offset);
int64_t writeFile(Descriptor &file, const void *from, uint64_t count,
                  int64_t offset);
int64_t seekFile(Descriptor &file, int64_t offset, uint32_t whence);
int64_t truncateFile(Descriptor &file, int64_t size);
int64_t synchronizeFile(Descriptor &file);
int64_t makeAppending(Descriptor &file);
int64_t describeFile(Descriptor &file, abi::FileStatus *status);

int64_t describePath(const char *path, abi::FileStatus *status);
int64_t makeDirectory(const char *path, uint32_t mode);
int64_t removeDirectory(const char *path);
int64_t unlinkPath(const char *path);
int64_t renamePath(const char *from, const char *to);

/// Forgets what the stream has read ahead.
void dropReadAhead(Descriptor &file);

} // namespace warpstack::device
