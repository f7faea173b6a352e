// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Puts a file in the place of another, whole or not at all.
#pragma once

#include "runtime-stubs/host/files/Backend.h"

#include <filesystem>
#include <optional>
#include <string_view>
#include <sys/stat.h>

namespace warpstack::files {

/// Each function throws std::system_error if it fails.
class Replacement {
public:
  /// Follows symbolic links. A device or a pipe is written in place.
  explicit Replacement(const std::filesystem::path &path);
  Replacement(const Replacement &) = delete;
  /// Removes what was neither installed nor set aside.
  ~Replacement();

  /// The regular file that was there at the start, if there was one.
  const std::optional<struct stat> &original() const { return found; }

  void write(std::string_view bytes);
  /// False, with nothing changed, if the original is no longer what is there.
  bool install();
  /// Keeps the new file beside the original, and gives its path.
  std::filesystem::path setAside(const std::string &suffix);

private:
  void close();

  std::filesystem::path target;
  /// Empty if there is none.
  std::filesystem::path draft;
  std::optional<struct stat> found;
  OwnedDescriptor file;
};

} // namespace warpstack::files
