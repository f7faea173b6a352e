// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Carries requests out with this process's own system calls.
#pragma once

#include "runtime-stubs/host/files/Root.h"

#include <memory>
#include <vector>

namespace warpstack::files {

/// The files of one client, which are closed when this ends.
class LocalFiles final : public Backend {
public:
  struct Limits {
    size_t openFiles = SIZE_MAX;
    /// Refuses pipes, sockets and devices, which can block without end.
    bool ordinaryFilesOnly = false;
  };

  LocalFiles(std::shared_ptr<const Root> root, Limits limits)
      : root(std::move(root)), limits(limits) {}

  int64_t perform(const FileRequest &request, std::span<char> data) override;

private:
  int64_t attempt(const FileRequest &request, std::span<char> data);
  int64_t onPaths(const FileRequest &request, std::span<char> data);
  int64_t onHandle(const FileRequest &request, std::span<char> data);
  int64_t open(const Root &from, const std::string &path, uint32_t flags,
               uint32_t mode);
  bool refuses(const OwnedDescriptor &file) const;
  bool refuses(const std::string &path) const;

  const std::shared_ptr<const Root> root;
  const Limits limits;
  /// From abi::FirstFileHandle.
  std::vector<OwnedDescriptor> files;
  /// No place before this is free.
  size_t searchStart = 0;
};

/// Puts an abi::FileStatus at `to`.
int64_t describeDescriptor(int descriptor, char *to);

} // namespace warpstack::files
