// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/Cache.h"

#include <algorithm>
#include <cstring>

namespace gpusim::gcn {
namespace {

constexpr unsigned wordBytes = 8;
constexpr size_t capacity = (16 << 10) / wordBytes;

unsigned offsetInWord(const uint8_t *address) {
  return reinterpret_cast<uintptr_t>(address) % wordBytes;
}

/// Visits each word that the bytes lie in, with their offset and count there.
template <typename Visitor>
void forEachWord(uint8_t *address, unsigned size, Visitor visit) {
  for (uint8_t *end = address + size; address != end;) {
    unsigned offset = offsetInWord(address);
    unsigned length = std::min<size_t>(end - address, wordBytes - offset);
    visit(address - offset, offset, length);
    address += length;
  }
}

} // namespace

bool Cache::load(uint8_t *to, uint8_t *source, unsigned size, bool bypasses) {
  if (words.size() >= capacity)
    invalidate();
  bool isFresh = true;
  forEachWord(
      source, size, [&](uint8_t *word, unsigned offset, unsigned length) {
        uint64_t fresh = stores.load(word, wordBytes);
        if (bypasses)
          words.erase(word);
        uint64_t seen =
            bypasses ? fresh : words.try_emplace(word, fresh).first->second;
        fresh >>= 8 * offset;
        seen >>= 8 * offset;
        isFresh &= std::memcmp(&seen, &fresh, length) == 0;
        std::memcpy(to, &seen, length);
        to += length;
      });
  return isFresh;
}

void Cache::store(uint8_t *target, const uint8_t *from, unsigned size,
                  bool hostVisible, bool overtakes) {
  forEachWord(
      target, size, [&](uint8_t *word, unsigned offset, unsigned length) {
        uint64_t value = 0;
        std::memcpy(&value, from, length);
        from += length;
        stores.store(word + offset, {value, length, hostVisible, overtakes});
        words.erase(word);
      });
}

void Cache::complete(uint8_t *address) {
  stores.complete(address);
  words.erase(address - offsetInWord(address));
}

} // namespace gpusim::gcn
