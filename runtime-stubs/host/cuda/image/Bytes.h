// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reading an image's bytes. What lies beyond its end is empty, or zero.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace warpstack::cuda {

inline std::string_view slice(std::string_view bytes, uint64_t offset,
                              uint64_t length = UINT64_MAX) {
  return bytes.substr(std::min<uint64_t>(offset, bytes.size()), length);
}

template <typename T>
T readAt(std::string_view bytes, uint64_t offset) {
  T value{};
  if (std::string_view part = slice(bytes, offset); part.size() >= sizeof value)
    part.copy(reinterpret_cast<char *>(&value), sizeof value);
  return value;
}

inline std::string_view stringAt(std::string_view bytes, uint64_t offset) {
  std::string_view rest = slice(bytes, offset);
  return rest.substr(0, rest.find('\0'));
}

} // namespace warpstack::cuda
