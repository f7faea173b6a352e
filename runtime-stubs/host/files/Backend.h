// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where requests for host files are carried out.
#pragma once

#include "entry-abi/FileProtocol.h"

#include <cerrno>
#include <span>
#include <unistd.h>
#include <utility>

namespace warpstack::files {

using abi::FileOperation;
using abi::FileRequest;

class Backend {
public:
  virtual ~Backend() = default;

  /// `data` holds the bytes sent, and gets those received. Neither it nor the
  /// request is trusted. Gives a result of the protocol.
  virtual int64_t perform(const FileRequest &request, std::span<char> data) = 0;
};

/// How many paths the operation sends. With none, it acts on a handle.
inline size_t pathCount(FileOperation operation) {
  switch (operation) {
  case FileOperation::Open:
  case FileOperation::PathStatus:
  case FileOperation::Unlink:
  case FileOperation::MakeDirectory:
  case FileOperation::RemoveDirectory:
    return 1;
  case FileOperation::Rename:
    return 2;
  default:
    return 0;
  }
}

/// Whether the request's sizes suit its operation and `capacity` bytes.
inline bool fits(const FileRequest &request, size_t capacity) {
  bool describes = request.operation == FileOperation::Status ||
                   request.operation == FileOperation::PathStatus;
  return request.sendBytes <= capacity && request.receiveBytes <= capacity &&
         (!describes || request.receiveBytes == sizeof(abi::FileStatus));
}

/// Runs a system call until no signal interrupts it, and gives its result as
/// the protocol would.
template <typename Call>
int64_t systemCall(Call call) {
  int64_t result = 0;
  do
    result = call();
  while (result < 0 && errno == EINTR);
  return result < 0 ? -errno : result;
}

/// Owns a descriptor. If there is none, it holds the negated error instead.
class OwnedDescriptor {
public:
  explicit OwnedDescriptor(int64_t result = -EBADF)
      : value(static_cast<int>(result)) {}
  OwnedDescriptor(OwnedDescriptor &&other) noexcept : value(other.release()) {}
  OwnedDescriptor &operator=(OwnedDescriptor &&other) noexcept {
    std::swap(value, other.value);
    return *this;
  }
  ~OwnedDescriptor() {
    if (*this)
      ::close(value);
  }

  explicit operator bool() const { return value >= 0; }
  int get() const { return value; }
  int release() { return std::exchange(value, -EBADF); }

private:
  int value;
};

} // namespace warpstack::files
