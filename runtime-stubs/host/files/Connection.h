// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One end of a connection between a program and gpu_fs_server.
#pragma once

#include "runtime-stubs/host/Result.h"
#include "runtime-stubs/host/files/Backend.h"

#include <chrono>
#include <string>
#include <sys/un.h>

namespace warpstack::files {

/// The most that one request carries.
constexpr uint32_t TransferBytes = 256 << 10;

Result<sockaddr_un> socketAddress(const std::string &path);

/// Each function that gives a bool sets errno when it gives false.
class Connection {
public:
  explicit Connection(OwnedDescriptor socket) : socket(std::move(socket)) {}
  Connection(const Connection &) = delete;
  ~Connection();

  int descriptor() const { return socket.get(); }
  bool peerIsSameUser() const;
  /// Zero waits for ever.
  bool setTimeout(std::chrono::milliseconds timeout);

  /// A descriptor may go along with the bytes.
  bool send(const void *bytes, size_t count, int passed = -1);
  bool receive(void *bytes, size_t count, OwnedDescriptor *passed = nullptr);

  /// Bulk data goes through memory that both ends map, which saves a copy.
  bool mapWindow(const OwnedDescriptor &memory, size_t bytes);
  std::span<char> window() const { return mapping; }

private:
  OwnedDescriptor socket;
  std::span<char> mapping;
};

} // namespace warpstack::files
