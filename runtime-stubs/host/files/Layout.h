// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where everything is in the one allocation of device memory that files use.
#pragma once

#include "runtime-stubs/host/files/FileSettings.h"

#include <vector>

namespace warpstack::files {

class Layout {
public:
  explicit Layout(const FileSettings &settings);

  uint64_t bytes() const { return totalBytes; }
  /// A store that is to be exported has only its header here.
  uint64_t arenaOffset() const { return service.arena; }

  /// What the allocation must start with. Besides this, only the arena needs
  /// contents. `shared` is the device's address of the SharedMemory.
  std::vector<char> head(uint64_t address, uint64_t shared) const;

private:
  /// With offsets in place of addresses.
  abi::FileServiceBlock service = {};
  uint64_t totalBytes = 0;
};

} // namespace warpstack::files
