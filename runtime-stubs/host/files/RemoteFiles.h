// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Passes requests on to gpu_fs_server.
#pragma once

#include "runtime-stubs/host/files/Connection.h"

#include <optional>

namespace warpstack::files {

/// Connects at the first request. If the server is missing, dies or takes
/// longer than `timeout`, it says so once and every request then gives EIO: the
/// handles that device code holds would mean nothing to another server.
class RemoteFiles final : public Backend {
public:
  RemoteFiles(std::string socketPath, std::chrono::milliseconds timeout)
      : socketPath(std::move(socketPath)), timeout(timeout) {}

  int64_t perform(const FileRequest &request, std::span<char> data) override;

private:
  Status connect();
  Result<int64_t> exchange(const FileRequest &request, std::span<char> data);

  const std::string socketPath;
  const std::chrono::milliseconds timeout;
  std::optional<Connection> connection;
  bool lost = false;
};

} // namespace warpstack::files
