// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "ptx/Warp.h"

namespace gpusim::ptx {

/// A place in simulated memory, translated to the host's.
struct Cell {
  uint8_t *data;
  /// What the contents are XORed with.
  uint64_t key;

  bool isHostVisible() const { return key == 0; }

  /// `index` counts elements of a vector.
  template <typename T>
  T load(unsigned index = 0) const {
    return __atomic_load_n(as<T>() + index, __ATOMIC_RELAXED) ^ key;
  }
  template <typename T>
  void store(unsigned index, T value) const {
    __atomic_store_n(as<T>() + index, value ^ key, __ATOMIC_RELAXED);
  }
  /// Stores `value` if the cell still holds `expected`, atomically.
  template <typename T>
  bool replace(T expected, T value) const {
    expected ^= key;
    return __atomic_compare_exchange_n(as<T>(), &expected, value ^ key, false,
                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  }

private:
  template <typename T>
  T *as() const {
    return reinterpret_cast<T *>(data);
  }
};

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

  Cell cell(unsigned lane) const {
    if (!isStrided)
      return scattered[lane];
    return {first.data + (int64_t{lane} - leader) * stride, first.key};
  }
  /// Calls `visit` with each lane and its cell.
  template <typename Visitor>
  void forEachCell(Visitor visit) const {
    if (lanes == allLanes && isStrided) {
      Cell next = first;
      int64_t step = stride;
      for (unsigned lane = 0; lane < warpSize; ++lane, next.data += step)
        visit(lane, next);
      return;
    }
    if (!isStrided)
      return forEachLane(lanes,
                         [&](unsigned lane) { visit(lane, scattered[lane]); });
    for (LaneMask rest = lanes; rest != 0; rest &= rest - 1)
      visit(firstLane(rest), cell(firstLane(rest)));
  }
  /// All lanes access the same place.
  bool isUniform() const { return isStrided && stride == 0; }

  // Loads and stores through the warp's store buffer, if it has one.
  uint64_t loadBuffered(unsigned lane, unsigned index, unsigned width) const;
  void storeBuffered(unsigned lane, unsigned index, unsigned width,
                     uint64_t value, bool strong) const;

  void notePoll(const Instruction &instruction) const {
    Cell polled = cell(leader);
    warp.notePoll(instruction, reinterpret_cast<uint64_t>(polled.data),
                  polled.isHostVisible());
  }

  const LaneMask lanes;
  const unsigned leader;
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

  bool translateLocal();
  bool translateStrided();
  bool translateScatteredLocal();
  bool translateScattered();
  void translateEach();
  bool hasStride(int64_t step) const;
  Region findRegion(unsigned lane, uint64_t address) const;
  uint64_t genericAddress(unsigned lane) const;
  [[noreturn]] void refuse(FaultKind fault, unsigned lane,
                           std::string_view reason) const;

  Warp &warp;
  Kind kind;
  Space space;
  unsigned size;
  const Value &base;
  int64_t offset;
  /// The leader's generic address.
  uint64_t start;

  /// Usually the lanes' cells are evenly spaced, from the leader's on.
  bool isStrided = true;
  Cell first{};
  int64_t stride = 0;
  std::array<Cell, warpSize> scattered;
};

/// Where a state space starts among the generic addresses of a lane.
uint64_t windowBase(const Warp &warp, Space space, unsigned lane);

/// Reads an integer at a generic address, for one lane.
uint64_t loadScalar(Warp &warp, unsigned lane, uint64_t address, unsigned size);

} // namespace gpusim::ptx
