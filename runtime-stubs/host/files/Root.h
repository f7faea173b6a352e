// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Turning paths into files, if need be without ever leaving one directory.
#pragma once

#include "runtime-stubs/host/Result.h"
#include "runtime-stubs/host/files/Backend.h"

#include <string>

namespace warpstack::files {

/// Results are those of the protocol.
class Root {
public:
  /// Paths mean what they mean to the process.
  Root() = default;
  /// Relative paths start at `directory`. The kernel refuses any path that
  /// leaves it, and the error is then EACCES.
  static Result<Root> confinedTo(const std::string &directory);

  OwnedDescriptor open(const std::string &path, int flags, int mode = 0) const;
  int64_t makeDirectory(const std::string &path, int mode) const;
  /// `flags` are those of unlinkat.
  int64_t remove(const std::string &path, int flags) const;
  int64_t rename(const std::string &from, const std::string &to) const;

private:
  /// A name in a directory that is known to be inside.
  struct Entry;
  Entry locate(const std::string &path) const;
  std::string relative(const std::string &path) const;

  OwnedDescriptor directory;
  /// The absolute paths of the directory, as given and with links resolved.
  std::string names[2];
};

} // namespace warpstack::files
