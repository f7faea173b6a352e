// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A copy of the memory store on the host, for preloading and exporting files.
#pragma once

#include "entry-abi/FileArena.h"
#include "runtime-stubs/host/Result.h"

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace warpstack::files {

class ArenaImage {
public:
  /// The size of an arena with room for `contentBytes`, tables included.
  static uint64_t bytesFor(uint64_t contentBytes);
  /// It has only the root directory.
  static Result<ArenaImage> create(uint64_t contentBytes);

  /// Calls `copy` with each part that is in use, and its offset. The header is
  /// first, so `copy` can as well fill the image from another arena.
  Status
  forEachPart(const std::function<Status(uint64_t, std::span<char>)> &copy);

  /// Makes the directories on the way, and replaces a file of that name.
  Status put(const std::string &path, std::string_view contents);
  /// Copies as much of a file as fits, and gives its whole size.
  Result<uint64_t> get(const std::string &path, std::span<char> to);

  /// Copies everything under a directory of the host to the root.
  Status preload(const std::string &directory);

  abi::FileArena &contents() { return *arena; }

private:
  struct Unmap {
    uint64_t bytes;
    void operator()(abi::FileArena *pages) const;
  };

  ArenaImage(abi::FileArena *arena, uint64_t bytes) : arena(arena, {bytes}) {}

  Status makeDirectories(const std::string &path);

  std::unique_ptr<abi::FileArena, Unmap> arena;
};

} // namespace warpstack::files
