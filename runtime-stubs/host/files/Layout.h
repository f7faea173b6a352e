// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where everything is in the two allocations of device memory that files use:
// the one that starts with the service block, and the annex.
#pragma once

#include "runtime-stubs/host/files/FileSettings.h"

#include <vector>

namespace warpstack::files {

class Layout {
public:
  explicit Layout(const FileSettings &settings);

  uint64_t bytes() const { return ownBytes; }
  uint64_t annexBytes() const { return bytesInAnnex; }
  /// The parts of an annex at this address. Only the arena needs contents, and
  /// a store that is to be exported has only its header there.
  abi::FileAnnex annexAt(uint64_t address) const;

  /// What the first allocation must start with. `shared` is the device's
  /// address of the SharedMemory, and `annex` is zero if there is none yet.
  std::vector<char> head(uint64_t address, uint64_t shared,
                         uint64_t annex) const;

private:
  /// With offsets in place of addresses.
  abi::FileServiceBlock service = {};
  uint64_t ownBytes = 0, bytesInAnnex = 0;
};

} // namespace warpstack::files
