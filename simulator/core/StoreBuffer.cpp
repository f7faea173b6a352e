// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "core/StoreBuffer.h"

#include <cstring>
#include <utility>

namespace gpusim {
namespace {

constexpr unsigned wordBytes = 8;
/// The average number of turns for which a store stays hidden.
constexpr unsigned storeLifetime = 256;

unsigned offsetInWord(const uint8_t *address) {
  return reinterpret_cast<uintptr_t>(address) % wordBytes;
}

uint64_t maskOf(unsigned size) { return ~uint64_t{0} >> (64 - 8 * size); }

/// Writes in the widest pieces possible, so that the host sees no torn value.
template <typename T, typename... Narrower>
void writeBack(uint8_t *target, uint64_t value, uint64_t written) {
  if (static_cast<T>(~written) == 0) {
    __atomic_store_n(reinterpret_cast<T *>(target), value, __ATOMIC_RELAXED);
  } else if constexpr (sizeof...(Narrower) != 0) {
    constexpr unsigned half = sizeof(T) / 2;
    writeBack<Narrower...>(target, value, written);
    writeBack<Narrower...>(target + half, value >> 8 * half,
                           written >> 8 * half);
  }
}

void writeWord(uint8_t *target, uint64_t value, uint64_t written) {
  writeBack<uint64_t, uint32_t, uint16_t, uint8_t>(target, value, written);
}

} // namespace

void StoreBuffer::merge(uint8_t *address, const Word &newer) {
  Word &word = words[address];
  word.value = (word.value & ~newer.written) | (newer.value & newer.written);
  word.written |= newer.written;
  word.hostVisible = newer.hostVisible;
}

void StoreBuffer::store(uint8_t *target, const Store &store) {
  unsigned offset = offsetInWord(target);
  merge(target - offset, {store.value << 8 * offset,
                          maskOf(store.size) << 8 * offset, store.hostVisible});
  if (store.strong)
    latestSignal = target;
}

void StoreBuffer::overlay(uint8_t *address, Word &word) const {
  if (outer)
    outer->overlay(address, word);
  if (auto found = words.find(address); found != words.end())
    word.value = (word.value & ~found->second.written) | found->second.value;
}

uint64_t StoreBuffer::load(uint8_t *source, unsigned size) const {
  unsigned offset = offsetInWord(source);
  Word word;
  std::memcpy(&word.value, source, size);
  word.value <<= 8 * offset;
  overlay(source - offset, word);
  return word.value >> 8 * offset & maskOf(size);
}

void StoreBuffer::sendOut(uint8_t *address, const Word &word) {
  // Once the whole device sees a store, only the host is left to hide it from.
  if (outer && (outer->scope != Scope::Device || word.hostVisible))
    outer->merge(address, word);
  else
    writeWord(address, word.value, word.written);
}

void StoreBuffer::passOn(uint8_t *address) {
  if (auto node = words.extract(address - offsetInWord(address)))
    sendOut(node.key(), node.mapped());
}

void StoreBuffer::fence(Scope wider) {
  if (wider <= scope)
    return;
  for (const auto &[address, word] : words)
    sendOut(address, word);
  if (!words.empty())
    words = {};
  if (outer)
    outer->fence(wider);
}

void StoreBuffer::complete(uint8_t *address) {
  if (outer)
    outer->complete(address);
  if (auto node = words.extract(address - offsetInWord(address)))
    writeWord(node.key(), node.mapped().value, node.mapped().written);
}

void StoreBuffer::age(Random &random) {
  if (latestSignal)
    complete(std::exchange(latestSignal, nullptr));
  else if (random.oneIn(storeLifetime))
    fence(Scope::System);
}

bool StoreBuffer::isDrained() const {
  return words.empty() && (!outer || outer->isDrained());
}

} // namespace gpusim
