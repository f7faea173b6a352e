// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The streams that host code opened, and that device code uses.
#pragma once

#include "runtime-stubs/host/files/Backend.h"

#include <cstdio>
#include <map>
#include <vector>

namespace warpstack::files {

/// Works through each stream's own buffer, so host and device keep their order.
/// Host code may close one at any time, so each request checks that it is open.
class LentStreams final : public Backend {
public:
  int64_t perform(const FileRequest &request, std::span<char> data) override;

  /// Writes what the streams have buffered. Gives an error, or zero.
  int64_t flushAll();

private:
  int64_t lend(const FileRequest &request);
  FILE *streamOf(int32_t handle) const;

  /// From the handle after abi::LentHandles.
  std::vector<FILE *> streams;
  std::map<FILE *, int32_t> handles;
  bool hasWarned = false;
};

} // namespace warpstack::files
