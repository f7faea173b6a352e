// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "core/Storage.h"

#include <cstdlib>
#include <cstring>
#include <new>
#include <sys/mman.h>

namespace gpusim {

constexpr size_t smallestMapping = size_t{128} << 10;

Storage::Storage(size_t size, bool pageAligned)
    : length(size), mapped(pageAligned || size >= smallestMapping) {
  void *memory = mapped
                     ? mmap(nullptr, size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                     : std::calloc(alignUp(size + 1, 8), 1);
  if (!memory || memory == MAP_FAILED)
    throw std::bad_alloc();
  bytes = static_cast<uint8_t *>(memory);
}

Storage &Storage::operator=(Storage &&other) noexcept {
  std::swap(bytes, other.bytes);
  std::swap(length, other.length);
  std::swap(mapped, other.mapped);
  return *this;
}

Storage::~Storage() {
  if (mapped)
    munmap(bytes, length);
  else
    std::free(bytes);
}

void Bytes::copyFrom(Bytes source, size_t size) const {
  uint8_t *target = data;
  std::memmove(target, source.data, size);
  if (uint8_t difference = key ^ source.key)
    for (size_t i = 0; i < size; ++i)
      target[i] ^= difference;
}

void Bytes::fill(uint64_t value, unsigned width, size_t count) const {
  value ^= key;
  if (width == 1) {
    std::memset(data, static_cast<uint8_t>(value), count);
    return;
  }
  for (size_t i = 0; i < count; ++i)
    std::memcpy(data + i * width, &value, width);
}

} // namespace gpusim
