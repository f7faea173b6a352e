// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "core/Storage.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <vector>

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

// A large range is private mappings of one file of poison, side by side.
Storage Storage::poisoned(size_t size) {
  constexpr size_t MostTiles = 1024, LeastTileBytes = size_t{1} << 20;
  constexpr size_t MostFilledBytes = size_t{16} << 20;
  Storage storage(size, /*pageAligned=*/true);
  size_t tile = alignUp(size / MostTiles + 1, LeastTileBytes);
  if (size <= MostFilledBytes) {
    std::memset(storage.bytes, poisonByte, size);
    return storage;
  }
  // A write beyond this limit would end the process.
  if (rlimit limit;
      getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur < tile)
    throw std::bad_alloc();
  int file = memfd_create("poison", MFD_CLOEXEC);
  std::vector<uint8_t> part(LeastTileBytes, poisonByte);
  bool isMade = true;
  for (size_t done = 0; isMade && done < tile; done += part.size())
    isMade = write(file, part.data(), part.size()) == std::ssize(part);
  for (size_t done = 0; isMade && done < size; done += tile)
    isMade =
        mmap(storage.bytes + done, std::min(tile, size - done),
             PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE,
             file, 0) != MAP_FAILED;
  close(file);
  if (!isMade)
    throw std::bad_alloc();
  return storage;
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
