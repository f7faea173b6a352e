// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The memory behind a stream from fmemopen, which behaves as glibc's does.
#pragma once

#include "runtime-stubs/device/files/Bytes.h"
#include "runtime-stubs/device/files/DescriptorTable.h"

namespace warpstack::device::buffer {

/// A larger size would pass for the handle of a borrowed stream.
constexpr uint64_t MaxBytes = abi::LentHandles;

/// It may be on the caller's hardware stack.
inline char *bytesOf(const Descriptor &file) {
  return reinterpret_cast<char *>(file.buffer);
}

inline void open(Descriptor &file, char *bytes) {
  file.buffer = reinterpret_cast<uint64_t>(bytes);
  file.bufferLength = file.handle;
  if (file.openFlags & abi::OpenAppend)
    file.position = file.bufferLength = textLength(bytes, file.handle);
  if (file.openFlags & abi::OpenTruncate)
    file.bufferLength = 0;
  if (file.openFlags & abi::OpenTruncate &&
      file.openFlags & abi::OpenReadWrite && file.handle)
    *bytes = 0;
}

inline int64_t read(Descriptor &file, void *to, uint64_t count) {
  if (file.position >= file.bufferLength)
    return 0;
  count = lesser<uint64_t>(count, file.bufferLength - file.position);
  copyBytes(to, bytesOf(file) + file.position, count);
  file.position += static_cast<int64_t>(count);
  return static_cast<int64_t>(count);
}

/// Text that lengthens the contents is ended with a zero.
inline int64_t write(Descriptor &file, const void *from, uint64_t count) {
  bool appends = file.openFlags & abi::OpenAppend;
  uint32_t size = file.handle;
  uint32_t start = appends ? file.bufferLength : file.position;
  bool needsZero = static_cast<const char *>(from)[count - 1] != 0;
  if (count > size - start && start + needsZero >= size)
    return -abi::NoSpace;
  count = lesser<uint64_t>(count, size - start);
  copyBytes(bytesOf(file) + start, from, count);
  file.position = static_cast<int64_t>(start + count);
  if (file.position > file.bufferLength) {
    file.bufferLength = file.position;
    if (needsZero && (file.bufferLength < size || !appends))
      bytesOf(file)[lesser(file.bufferLength, size - 1)] = 0;
  }
  return static_cast<int64_t>(count);
}

inline int64_t seek(Descriptor &file, int64_t offset, uint32_t whence) {
  uint64_t target = offset;
  if (whence != abi::FromStart)
    target += whence == abi::FromEnd ? file.bufferLength : file.position;
  if (target > static_cast<uint64_t>(file.handle))
    return -abi::Invalid;
  return file.position = static_cast<int64_t>(target);
}

} // namespace warpstack::device::buffer
