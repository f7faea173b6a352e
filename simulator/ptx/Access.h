// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "ptx/Warp.h"

namespace gpusim::ptx {

/// One memory access by some lanes of a warp. Constructing it checks and
/// translates the addresses, and throws Fault if any is refused.
class Access {
public:
  enum Kind : uint8_t { Load, Store, Atomic };

  /// The address is `instruction`'s operand number `base`, plus its immediate.
  Access(Warp &warp, Kind kind, const Instruction &instruction, unsigned base,
         unsigned size, LaneMask lanes);
  /// A load by one lane, from a generic address.
  Access(Warp &warp, const Value &address, unsigned size, unsigned lane);

  /// Reads element `index` of the accessed vector.
  template <typename T>
  T load(unsigned lane, unsigned index = 0) const {
    T *source = reinterpret_cast<T *>(pointers[lane]) + index;
    return __atomic_load_n(source, __ATOMIC_RELAXED) ^ keys[lane];
  }
  template <typename T>
  void store(unsigned lane, unsigned index, T value) const {
    T *target = reinterpret_cast<T *>(pointers[lane]) + index;
    __atomic_store_n(target, value ^ keys[lane], __ATOMIC_RELAXED);
  }
  /// Stores `value` if memory still holds `expected`, atomically.
  template <typename T>
  bool replace(unsigned lane, T expected, T value) const {
    expected ^= keys[lane];
    return __atomic_compare_exchange_n(reinterpret_cast<T *>(pointers[lane]),
                                       &expected, value ^ keys[lane], false,
                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  }

  // Loads and stores through the warp's store buffer, if it has one.
  uint64_t loadBuffered(unsigned lane, unsigned index, unsigned size) const;
  void storeBuffered(unsigned lane, unsigned index, unsigned size,
                     uint64_t value, bool strong) const;

  uint8_t *pointer(unsigned lane) const { return pointers[lane]; }
  void notePoll(const Instruction &instruction) const {
    warp.notePoll(instruction, reinterpret_cast<uint64_t>(pointers[leader]),
                  isHostVisible(leader));
  }

  /// A load or store that has one address for all lanes. Only `leader`'s is
  /// translated.
  bool uniform = false;
  unsigned leader;
  /// The lanes that access their own local memory.
  LaneMask localLanes = 0;

private:
  /// Memory that is contiguous on both the device and the host.
  struct Region {
    uint64_t base = 0;
    /// The number of offsets at which the access fits.
    uint64_t positions = 0;
    Bytes bytes{};
    bool countsSectors = false;
  };

  bool isHostVisible(unsigned lane) const { return keys[lane] == 0; }
  void translateOne();
  bool translateLocal(const Row &addresses, LaneMask lanes);
  bool translateWithinRegion(const Row &addresses);
  void translateEach(const Row &addresses, LaneMask lanes);
  Region findRegion(unsigned lane, uint64_t address) const;
  uint64_t genericAddress(unsigned lane) const;
  [[noreturn]] void refuse(FaultKind fault, unsigned lane,
                           std::string_view reason) const;

  Warp &warp;
  Kind kind;
  Space space;
  unsigned size;
  const Value *base;
  int64_t offset;
  std::array<uint8_t *, warpSize> pointers;
  std::array<uint64_t, warpSize> keys;
};

/// Where a state space starts among the generic addresses of a lane.
uint64_t windowBase(const Warp &warp, Space space, unsigned lane);

/// Reads an integer at a generic address, for one lane.
uint64_t loadScalar(Warp &warp, unsigned lane, uint64_t address, unsigned size);

} // namespace gpusim::ptx
