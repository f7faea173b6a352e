// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "core/SectorSet.h"

#include "core/WideVectors.h"

#include <algorithm>
#include <optional>
#include <span>

namespace gpusim {
namespace {

using Sectors = std::span<const uint64_t>;

/// Lanes mostly ascend, and then only neighbours can share a sector.
GPUSIM_WIDE_VECTORS std::optional<unsigned> countAscending(Sectors sectors) {
  uint64_t steps = 0;
  uint64_t distinct = 1;
  for (size_t i = 1; i < sectors.size(); ++i) {
    steps |= sectors[i] - sectors[i - 1];
    distinct += sectors[i] != sectors[i - 1];
  }
  return steps >> 63 ? std::nullopt : std::optional<unsigned>(distinct);
}

/// Each entry claims a bucket, and the last to do so counts. Fails if different
/// sectors meet in one.
std::optional<unsigned> countByBuckets(Sectors sectors) {
  constexpr unsigned buckets = 4096;
  std::array<uint8_t, buckets> claimants;
  for (size_t i = 0; i < sectors.size(); ++i)
    claimants[sectors[i] % buckets] = i;
  uint64_t collisions = 0;
  unsigned distinct = 0;
  for (size_t i = 0; i < sectors.size(); ++i) {
    size_t claimant = claimants[sectors[i] % buckets];
    distinct += claimant == i;
    collisions |= sectors[claimant] ^ sectors[i];
  }
  return collisions != 0 ? std::nullopt : std::optional(distinct);
}

} // namespace

unsigned SectorSet::size() {
  if (count <= 1)
    return count;
  std::span all(sectors.data(), count);
  if (auto distinct = hasWideVectors ? countAscending(all) : std::nullopt)
    return *distinct;
  if (auto distinct = countByBuckets(all))
    return *distinct;
  std::ranges::sort(all);
  return count -= std::ranges::unique(all).size();
}

} // namespace gpusim
