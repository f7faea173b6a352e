// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "ptx/Grid.h"
#include "ptx/Warp.h"

namespace gpusim::ptx {

/// A resident thread block: its warps, shared memory and barriers.
class Block {
public:
  static constexpr unsigned barrierCount = 16;

  Block(Grid &grid, uint64_t index, const Placement &placement);
  Block(const Block &) = delete;
  ~Block();

  struct Arrival {
    unsigned barrier;
    /// The threads that take part, or 0 for all that have not exited.
    unsigned threads;
    bool waits;
    /// For bar.red: the lanes that arrive, and those whose predicate is true.
    LaneMask lanes;
    LaneMask votes;
  };

  /// Records that all of a warp has reached a barrier.
  void arrive(Warp &warp, const Arrival &arrival);
  /// Notes that a warp cannot run on. Returns true if the block has finished.
  /// Throws Fault if none of its warps can ever run again.
  bool suspend(Warp &warp);
  /// One line for each barrier at which warps wait.
  std::string describeBarriers() const;

  Grid &grid;
  const uint64_t index;
  const Placement placement;
  const uint64_t sharedBase;
  Storage shared;
  StoreBuffer stores;
  std::deque<Warp> warps;
  std::list<Block>::iterator position;

private:
  /// A set of the block's warps, one bit each.
  using WarpMask = uint32_t;

  struct Barrier {
    unsigned expectedWarps = 0;
    unsigned arrivedWarps = 0;
    WarpMask waiting = 0;
    unsigned voters = 0;
    unsigned votes = 0;
  };

  void releaseIfComplete(Barrier &barrier);

  std::array<Barrier, barrierCount> barriers;
  WarpMask live = 0;
  WarpMask suspended = 0;
  WarpMask finished = 0;
};

} // namespace gpusim::ptx
