// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads LLVM's OffloadBinary records. The tools use this too, because LLVM's
// reader trusts the offsets of the strings and the size of the image.
#pragma once

#include "runtime-stubs/host/Result.h"

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace warpstack::package {

constexpr std::string_view RecordMagic = "\x10\xff\x10\xad";
constexpr uint32_t FatbinMagic = 0xba55ed50;

enum class ImageKind : uint16_t { None, Object, Bitcode, Cubin, Fatbin, Ptx };

/// One image and its description. The views point into the package.
struct Record {
  /// From the start of the package.
  uint64_t offset = 0;
  ImageKind imageKind = ImageKind::None;
  uint16_t offloadKind = 0;
  std::vector<std::pair<std::string_view, std::string_view>> strings;
  std::string_view image;

  std::optional<std::string_view> find(std::string_view key) const;
  /// The value of a key that holds a decimal number. A value that is not one
  /// reads as the largest number, which is no valid version or checksum.
  std::optional<uint64_t> findNumber(std::string_view key) const;
};

/// Checks every offset and size, and touches no image's bytes.
Result<std::vector<Record>> readRecords(std::string_view package);

/// "openmp", "cuda", "hip", "sycl" or "none", under any release's numbering.
std::string_view offloadKindName(uint16_t kind);

/// Calls `action` on each part of `list` that is not empty.
template <typename Action>
void forEachItem(std::string_view list, char separator, Action action) {
  while (!list.empty()) {
    size_t end = std::min(list.find(separator), list.size());
    if (end != 0)
      action(list.substr(0, end));
    list.remove_prefix(std::min(end + 1, list.size()));
  }
}

} // namespace warpstack::package
