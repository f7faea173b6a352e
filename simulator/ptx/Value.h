// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What a register holds in each lane of a warp.
//
// Most values are the same in every lane, and under GCC nearly all are. Such a
// value is kept, and computed on, as one scalar.
#pragma once

#include "core/Storage.h"

#include <array>
#include <bit>
#include <deque>
#include <vector>

namespace gpusim::ptx {

constexpr unsigned warpSize = 32;

using LaneMask = uint32_t;
using Row = std::array<uint64_t, warpSize>;

constexpr LaneMask allLanes = ~LaneMask{0};

constexpr LaneMask laneBit(unsigned lane) { return LaneMask{1} << lane; }
constexpr unsigned firstLane(LaneMask lanes) { return std::countr_zero(lanes); }

template <typename Visitor>
[[gnu::always_inline]] inline void forEachLane(LaneMask lanes, Visitor visit) {
  // The common case has a loop of its own, which compilers can vectorize.
  if (lanes == allLanes) {
    for (unsigned lane = 0; lane < warpSize; ++lane)
      visit(lane);
    return;
  }
  for (; lanes != 0; lanes &= lanes - 1)
    visit(firstLane(lanes));
}

/// Rows whose addresses never change.
class RowPool {
public:
  Row *take() {
    if (spare.empty())
      return &rows.emplace_back();
    Row *row = spare.back();
    spare.pop_back();
    return row;
  }
  void giveBack(Row *row) { spare.push_back(row); }

private:
  std::deque<Row> rows;
  std::vector<Row *> spare;
};

/// Lanes that have exited do not count: a value is uniform if the rest agree.
class Value {
public:
  bool isUniform() const { return state != Varying; }
  /// Meaningful only if the value is uniform.
  uint64_t scalar() const { return shared; }
  /// Meaningful only if it is not.
  const Row &varying() const { return *row; }
  uint64_t operator[](unsigned lane) const {
    return isUniform() ? shared : (*row)[lane];
  }

  void setAll(uint64_t value) {
    shared = value;
    state = Uniform;
  }

  const Row &read(RowPool &pool) {
    if (state == Uniform) [[unlikely]]
      spread(pool);
    return *row;
  }
  Row &modify(RowPool &pool) {
    read(pool);
    state = Varying;
    return *row;
  }
  /// Like `modify`, for a caller that will write every lane.
  Row &overwrite(RowPool &pool) {
    if (!row) [[unlikely]]
      row = pool.take();
    state = Varying;
    return *row;
  }

  void release(RowPool &pool) {
    if (row)
      pool.giveBack(row);
    *this = {};
  }

private:
  [[gnu::noinline]] void spread(RowPool &pool) {
    overwrite(pool).fill(shared);
    state = UniformAndSpread;
  }

  uint64_t shared = poison;
  Row *row = nullptr;
  enum : uint8_t { Uniform, UniformAndSpread, Varying } state = Uniform;
};

} // namespace gpusim::ptx
