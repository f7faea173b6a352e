// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/Random.h"

#include <algorithm>
#include <vector>

namespace gpusim {

/// The warps or waves that can run, and the seeded choice of the next.
template <typename Warp>
class RunQueue {
public:
  /// `waits` says that the warp spent its last turn polling.
  void add(Warp &warp, bool waits = false) {
    (waits ? polling : ready).push_back(&warp);
  }
  size_t size() const { return ready.size() + polling.size(); }
  const Warp *anyPolling() const {
    return polling.empty() ? nullptr : polling.front();
  }

  Warp &take(Random &random) {
    bool fromPolling =
        ready.empty() || (!polling.empty() && random.oneIn(pollingTurnOdds));
    std::vector<Warp *> &warps = fromPolling ? polling : ready;
    size_t choices = warps.size();
    if (!fromPolling && !random.oneIn(coldTurnOdds))
      choices = std::min(choices, hotWarps);
    std::swap(warps[warps.size() - 1 - random.below(choices)], warps.back());
    Warp &warp = *warps.back();
    warps.pop_back();
    return warp;
  }

  /// In instructions. Short turns find races; long ones keep a warp's registers
  /// in the cache.
  static unsigned turnLength(Random &random) {
    return 1 + random.below(random.oneIn(2) ? 16 : 2048);
  }

  /// How long the host may be kept out of the simulator, in instructions.
  static constexpr uint64_t stretch = 8192;

private:
  /// Most turns go to the warps that ran last, also for the sake of the cache.
  static constexpr size_t hotWarps = 64;
  static constexpr unsigned coldTurnOdds = 32;
  /// Warps that poll share one turn in so many, or else thousands that spin on
  /// a lock would starve the one that holds it.
  static constexpr unsigned pollingTurnOdds = 4;

  std::vector<Warp *> ready;
  std::vector<Warp *> polling;
};

} // namespace gpusim
