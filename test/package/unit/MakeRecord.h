// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lays out OffloadBinary records by hand, apart from the code under test.
#pragma once

#include "runtime-stubs/host/package/Container.h"

#include <map>
#include <string>

namespace warpstack::package {

inline void putWord(std::string &bytes, size_t offset, uint64_t value) {
  bytes.replace(offset, 8, reinterpret_cast<const char *>(&value), 8);
}

inline std::string makeRecord(ImageKind kind,
                              const std::map<std::string, std::string> &strings,
                              const std::string &image = "image") {
  size_t pair = 72;
  std::string bytes(pair + 16 * strings.size(), '\0');
  for (const auto &[key, value] : strings)
    for (const std::string &text : {key, value}) {
      putWord(bytes, pair, bytes.size());
      pair += 8;
      bytes.append(text).push_back('\0');
    }
  putWord(bytes, 0, 0x1'ad10ff10);
  putWord(bytes, 8, bytes.size() + image.size());
  putWord(bytes, 16, 32);
  putWord(bytes, 24, 40);
  putWord(bytes, 32, static_cast<uint64_t>(kind));
  putWord(bytes, 40, 72);
  putWord(bytes, 48, strings.size());
  putWord(bytes, 56, bytes.size());
  putWord(bytes, 64, image.size());
  return bytes + image;
}

} // namespace warpstack::package
