// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "ptx/Image.h"

#include <cstring>

namespace gpusim::ptx {

/// Bytes of a file, read with bounds checks.
struct Blob {
  const char *data;
  size_t size;

  Blob slice(uint64_t offset, uint64_t length) const {
    if (offset > size || length > size - offset)
      throw ImageError(ImageError::Malformed, "the image is truncated");
    return {data + offset, length};
  }
  template <typename T>
  T read(uint64_t offset) const {
    T value;
    std::memcpy(&value, slice(offset, sizeof(T)).data, sizeof(T));
    return value;
  }
  std::string_view stringAt(uint64_t offset) const {
    const char *start = slice(offset, 0).data;
    return {start, strnlen(start, size - offset)};
  }
  bool startsWith(std::string_view magic) const {
    return size >= magic.size() &&
           std::strncmp(data, magic.data(), magic.size()) == 0;
  }
};

} // namespace gpusim::ptx
