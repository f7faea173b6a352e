// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds the device images in a file of any kind.
#pragma once

#include "tools/warpstack/package/host/HostTables.h"

namespace warpstack::package {

/// A file, or one member of an archive.
struct Unit {
  /// Empty outside an archive.
  std::string member;
  std::vector<Image> images;
  HostTables host;
};

struct Contents {
  /// Such as "executable", "archive" or "ptx".
  llvm::StringRef kind;
  std::vector<Unit> units;
};

/// Errors start with the path.
llvm::Expected<Contents> readContents(llvm::StringRef path, Storage &storage);
llvm::Expected<Contents> describeContents(llvm::MemoryBufferRef file,
                                          Storage &storage);

} // namespace warpstack::package
