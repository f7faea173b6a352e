// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/StoreBuffer.h"

namespace gpusim::gcn {

/// A workgroup's view of global memory, in the weak-memory mode.
///
/// It stands for the L1 cache of the group's compute unit. What has been read
/// stays until it is invalidated, and what is stored stays in the group until a
/// wave waits for it.
class Cache {
public:
  explicit Cache(StoreBuffer &device) : stores(Scope::Block, &device) {}

  /// Returns false if memory has changed since the cache read it.
  bool load(uint8_t *to, uint8_t *source, unsigned size, bool bypasses);
  void store(uint8_t *target, const uint8_t *from, unsigned size,
             bool hostVisible, bool overtakes);
  /// Makes memory up to date, ahead of an atomic operation on it.
  void complete(uint8_t *address);
  void invalidate() { words.clear(); }

  StoreBuffer stores;

private:
  std::unordered_map<uint8_t *, uint64_t> words;
};

} // namespace gpusim::gcn
