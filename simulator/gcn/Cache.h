// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/StoreBuffer.h"

#include <vector>

namespace gpusim::gcn {

/// A workgroup's view of global memory, in the weak-memory mode.
///
/// It stands for the caches that the group shares with no other. What has been
/// read stays until it is invalidated, and what is stored stays in the wave's
/// compute unit until something pushes it on.
class Cache {
public:
  /// On RDNA, each compute unit's cache has a common one behind it.
  Cache(StoreBuffer &device, unsigned computeUnits, bool hasCommonLevel);

  struct Store {
    uint8_t *target;
    const uint8_t *from;
    unsigned size;
    bool hostVisible;
    bool overtakes;
    /// Who sees it once the wave has waited for it.
    Scope reach;
  };

  // `wave` is the index of a wave in the group.

  /// Returns false if memory has changed since the cache read it.
  bool load(unsigned wave, uint8_t *to, uint8_t *source, unsigned size,
            bool bypasses);
  void store(unsigned wave, const Store &store);
  /// Makes memory up to date, ahead of an atomic operation on it.
  void complete(unsigned wave, uint8_t *address);
  /// Gives each store its reach.
  void finishStores(unsigned wave);
  StoreBuffer &stores(unsigned wave) { return unitOf(wave).stores; }

  void invalidate(unsigned wave) { unitOf(wave).words.clear(); }
  void invalidateCommonLevel() { commonWords.clear(); }
  /// Shows every store to everyone, and forgets what was read.
  void flush();

private:
  using Words = std::unordered_map<uint8_t *, uint64_t>;

  struct ComputeUnit {
    StoreBuffer stores;
    Words words;
    /// The words that no wait has covered yet, and their reach.
    std::unordered_map<uint8_t *, Scope> unfinished;
  };

  ComputeUnit &unitOf(unsigned wave) { return units[wave % units.size()]; }
  uint64_t readThrough(ComputeUnit &unit, uint8_t *word, uint64_t fresh);
  void forget(ComputeUnit &unit, uint8_t *word);

  std::vector<ComputeUnit> units;
  bool hasCommonLevel;
  Words commonWords;
};

} // namespace gpusim::gcn
