// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/Cache.h"

#include <algorithm>
#include <cstring>
#include <utility>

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

Cache::Cache(StoreBuffer &device, unsigned computeUnits, bool hasCommonLevel)
    : units(computeUnits, {{Scope::Block, &device}, {}, {}}),
      hasCommonLevel(hasCommonLevel) {}

uint64_t Cache::readThrough(ComputeUnit &unit, uint8_t *word, uint64_t fresh) {
  for (Words *level : {&unit.words, &commonWords})
    if (level->size() >= capacity)
      level->clear();
  auto [entry, misses] = unit.words.try_emplace(word, fresh);
  // A store that is on its way will pass through the common level.
  auto isStoring = [&](const ComputeUnit &other) {
    return other.unfinished.contains(word);
  };
  if (misses && hasCommonLevel && std::ranges::none_of(units, isStoring))
    entry->second = commonWords.try_emplace(word, fresh).first->second;
  return entry->second;
}

void Cache::forget(ComputeUnit &unit, uint8_t *word) {
  unit.words.erase(word);
  commonWords.erase(word);
}

bool Cache::load(unsigned wave, uint8_t *to, uint8_t *source, unsigned size,
                 bool bypasses) {
  ComputeUnit &unit = unitOf(wave);
  bool isFresh = true;
  forEachWord(
      source, size, [&](uint8_t *word, unsigned offset, unsigned length) {
        uint64_t fresh = unit.stores.load(word, wordBytes);
        if (bypasses)
          forget(unit, word);
        uint64_t seen = bypasses ? fresh : readThrough(unit, word, fresh);
        fresh >>= 8 * offset;
        seen >>= 8 * offset;
        isFresh &= std::memcmp(&seen, &fresh, length) == 0;
        std::memcpy(to, &seen, length);
        to += length;
      });
  return isFresh;
}

void Cache::store(unsigned wave, const Store &store) {
  ComputeUnit &unit = unitOf(wave);
  const uint8_t *from = store.from;
  forEachWord(
      store.target, store.size,
      [&](uint8_t *word, unsigned offset, unsigned length) {
        uint64_t value = 0;
        std::memcpy(&value, from, length);
        from += length;
        unit.stores.store(word + offset,
                          {value, length, store.hostVisible, store.overtakes});
        forget(unit, word);
        if (store.reach > Scope::Block)
          unit.unfinished[word] = std::max(unit.unfinished[word], store.reach);
      });
}

void Cache::complete(unsigned wave, uint8_t *address) {
  unitOf(wave).stores.complete(address);
  forget(unitOf(wave), address - offsetInWord(address));
}

void Cache::finishStores(unsigned wave) {
  ComputeUnit &unit = unitOf(wave);
  if (unit.unfinished.empty())
    return;
  for (auto [word, reach] : std::exchange(unit.unfinished, {})) {
    if (reach == Scope::System)
      unit.stores.complete(word);
    else
      unit.stores.passOn(word);
  }
}

void Cache::flush() {
  for (ComputeUnit &unit : units) {
    unit.stores.fence(Scope::System);
    unit.words.clear();
    unit.unfinished.clear();
  }
  commonWords.clear();
}

} // namespace gpusim::gcn
