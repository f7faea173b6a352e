// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/Random.h"

#include <cstdint>
#include <unordered_map>

namespace gpusim {

/// The threads that a fence orders memory for.
enum class Scope : uint8_t { Warp, Block, Device, System };

/// Stores that only some threads can see yet, for the weak-memory mode.
///
/// A warp's buffer drains into its block's, that into the device's, and that
/// into memory. Accesses are naturally aligned, and of at most eight bytes.
class StoreBuffer {
public:
  StoreBuffer(Scope scope, StoreBuffer *outer) : scope(scope), outer(outer) {}

  struct Store {
    uint64_t value;
    unsigned size;
    bool hostVisible;
    /// Volatile or atomic, and so probably a signal to another thread.
    bool strong;
  };

  void store(uint8_t *target, const Store &store);
  uint64_t load(uint8_t *source, unsigned size) const;

  /// Shows all that this buffer's threads can see to the threads of `wider`.
  void fence(Scope wider);
  /// Shows the stores to one word to the next wider scope.
  void passOn(uint8_t *address);
  /// Completes the stores to one word, ahead of an atomic operation on it.
  void complete(uint8_t *address);
  /// Lets time pass. Every store completes in the end, but the latest signal
  /// tends to overtake those before it.
  void age(Random &random);
  /// True if neither this buffer nor an outer one holds a store.
  bool isDrained() const;

private:
  struct Word {
    uint64_t value = 0;
    uint64_t written = 0; ///< A mask of the bits of `value` that count.
    bool hostVisible = false;
  };

  void merge(uint8_t *address, const Word &newer);
  void sendOut(uint8_t *address, const Word &word);
  void overlay(uint8_t *address, Word &word) const;

  Scope scope;
  StoreBuffer *outer;
  std::unordered_map<uint8_t *, Word> words;
  uint8_t *latestSignal = nullptr;
};

} // namespace gpusim
