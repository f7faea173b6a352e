// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Moving the data of an access that has been translated.
#include "core/WideVectors.h"
#include "gcn/Access.h"
#include "gcn/Dispatch.h"

namespace gpusim::gcn {
namespace {

constexpr unsigned wordBytes = 4;
constexpr unsigned maxBytes = 64;

template <typename T>
T read(const uint8_t *data) {
  T value;
  std::memcpy(&value, data, sizeof value);
  return value ^ static_cast<T>(poison);
}

template <typename T>
void write(uint8_t *data, T value) {
  value ^= static_cast<T>(poison);
  std::memcpy(data, &value, sizeof value);
}

/// Calls `visit` with a zero of the type of each piece of an access, and the
/// piece's number.
template <typename Visitor>
[[gnu::always_inline]] inline void forEachPiece(unsigned size, Visitor visit) {
  if (size == 1)
    visit(uint8_t{}, 0);
  else if (size == 2)
    visit(uint16_t{}, 0);
  for (unsigned word = 0; word < size / wordBytes; ++word)
    visit(uint32_t{}, word);
}

GPUSIM_WIDE_VECTORS void copyWords(void *__restrict to,
                                   const void *__restrict from, size_t count) {
  for (size_t at = 0; at < count * wordBytes; at += wordBytes) {
    auto word = read<uint32_t>(static_cast<const uint8_t *>(from) + at);
    std::memcpy(static_cast<uint8_t *>(to) + at, &word, wordBytes);
  }
}

/// Copies in whole words where it can, so that the host sees none torn.
void copy(uint8_t *to, uint8_t *from, unsigned size) {
  auto misalignment = reinterpret_cast<uintptr_t>(to) |
                      reinterpret_cast<uintptr_t>(from) | size;
  auto copyAs = [&]<typename T>(T) {
    for (unsigned i = 0; i < size / sizeof(T); ++i)
      __atomic_store_n(
          reinterpret_cast<T *>(to) + i,
          __atomic_load_n(reinterpret_cast<T *>(from) + i, __ATOMIC_ACQUIRE),
          __ATOMIC_RELEASE);
  };
  if (misalignment % 8 == 0)
    copyAs(uint64_t{});
  else if (misalignment % 4 == 0)
    copyAs(uint32_t{});
  else
    copyAs(uint8_t{});
}

uint8_t &privateByte(Cell cell, unsigned index) {
  size_t skew = reinterpret_cast<uintptr_t>(cell.data) % wordBytes;
  size_t own = skew + index;
  return (cell.data -
          skew)[own / wordBytes * cell.wordStride() + own % wordBytes];
}

/// Who sees a store with that scope once it is complete. CDNA's L2 cache keeps
/// stores from the host, and CDNA 3 has several of them.
Scope reachOf(Family family, Scope scope) {
  if (family == Family::Cdna3)
    return scope;
  return family == Family::Cdna2 ? Scope::Device : Scope::System;
}

} // namespace

/// All cells are of one kind, nothing stands between them and registers, and no
/// word of them is split.
bool Access::isDirect() const {
  if (reachesOnly(Cell::Private))
    return (skews & (std::min(size, wordBytes) - 1)) == 0;
  return reachesOnly(Cell::Group) ||
         (reachesOnly(Cell::Device) && !wave.group.cache);
}

void Access::load(Row *rows, bool isCoherent) const {
  if (isDirect())
    return forEachPiece(size, [&]<typename T>(T, unsigned word) {
      size_t skip = word * cell(leader).wordStride();
      if (!isStrided)
        return forEachLane(lanes, [&](unsigned lane) {
          rows[word][lane] = read<T>(scattered[lane].data + skip);
        });
      uint32_t *to = &rows[word][leader];
      const uint8_t *from = first.data + skip;
      if (count == 1)
        *to = read<T>(from);
      else if (stride == 0)
        std::fill_n(to, count, read<T>(from));
      else if (sizeof(T) == wordBytes && stride == wordBytes && hasWideVectors)
        copyWords(to, from, count);
      else
        for (size_t lane = 0, end = count, step = stride; lane < end; ++lane)
          to[lane] = read<T>(from + lane * step);
    });
  forEachLane(lanes, [&](unsigned lane) {
    std::array<uint32_t, 4> words{};
    load(lane, words.data(), isCoherent);
    for (unsigned word = 0; word * wordBytes < size; ++word)
      rows[word][lane] = words[word];
  });
}

void Access::store(const Row *rows, Scope scope) const {
  if (isDirect())
    return forEachPiece(size, [&]<typename T>(T, unsigned word) {
      size_t skip = word * cell(leader).wordStride();
      if (!isStrided)
        return forEachLane(lanes, [&](unsigned lane) {
          write<T>(scattered[lane].data + skip, rows[word][lane]);
        });
      const uint32_t *from = &rows[word][leader];
      uint8_t *to = first.data + skip;
      if (count == 1 || stride == 0)
        write<T>(to, from[count - 1]);
      else if (sizeof(T) == wordBytes && stride == wordBytes && hasWideVectors)
        copyWords(to, from, count);
      else
        for (size_t lane = 0, end = count, step = stride; lane < end; ++lane)
          write<T>(to + lane * step, from[lane]);
    });
  forEachLane(lanes, [&](unsigned lane) {
    std::array<uint32_t, 4> words{};
    for (unsigned word = 0; word * wordBytes < size; ++word)
      words[word] = rows[word][lane];
    store(lane, words.data(), scope);
  });
}

void Access::load(unsigned lane, uint32_t *words, bool isCoherent) const {
  Cell from = cell(lane);
  Cache *cache = wave.group.cache.get();
  alignas(8) uint8_t bytes[maxBytes];
  if (from.segment == Cell::Private) {
    for (unsigned i = 0; i < size; ++i)
      bytes[i] = privateByte(from, i);
  } else if (!cache || from.segment == Cell::Group) {
    copy(bytes, from.data, size);
  } else if (!cache->load(wave.index, bytes, from.data, size,
                          isCoherent || kind == ScalarLoad)) {
    // A loop that waits for this to change will wait for ever.
    wave.notePoll(false);
  }
  Bytes::ofHost(words).copyFrom({bytes, from.key()}, size);
}

void Access::store(unsigned lane, const uint32_t *words, Scope scope) const {
  Cell to = cell(lane);
  Cache *cache = wave.group.cache.get();
  alignas(8) uint8_t bytes[maxBytes];
  Bytes{bytes, to.key()}.copyFrom(Bytes::ofHost(words), size);
  if (to.segment == Cell::Private) {
    for (unsigned i = 0; i < size; ++i)
      privateByte(to, i) = bytes[i];
  } else if (!cache || to.segment == Cell::Group) {
    copy(to.data, bytes, size);
  } else {
    // An atomic store looks like any other, so any may overtake the rest.
    bool overtakes = lane == leader && wave.dispatch.random.oneIn(2);
    cache->store(wave.index,
                 {to.data, bytes, size, to.segment == Cell::Host, overtakes,
                  reachOf(wave.processor.family, scope)});
    wave.expectStores();
    if (overtakes)
      wave.state = Wave::Paused;
  }
}

} // namespace gpusim::gcn
