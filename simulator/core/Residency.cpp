// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "core/Residency.h"

#include <algorithm>

namespace gpusim {

unsigned Resources::fit(const Resources &need) const {
  uint64_t count = std::min(
      {blocks / need.blocks, warps / need.warps, registers / need.registers});
  if (need.sharedBytes != 0)
    count = std::min(count, sharedBytes / need.sharedBytes);
  return count;
}

std::optional<Placement> Residency::claimOn(unsigned multiprocessor,
                                            const Resources &need) {
  auto &[free, usedSlots] = processors[multiprocessor];
  if (free.blocks < need.blocks || free.warps < need.warps ||
      free.registers < need.registers || free.sharedBytes < need.sharedBytes)
    return std::nullopt;
  free.blocks -= need.blocks;
  free.warps -= need.warps;
  free.registers -= need.registers;
  free.sharedBytes -= need.sharedBytes;
  Placement placement{multiprocessor, 0};
  for (unsigned warp = 0; warp < need.warps; ++warp) {
    uint64_t lowestFree = ~usedSlots & (usedSlots + 1);
    usedSlots |= lowestFree;
    placement.warpSlots |= lowestFree;
  }
  return placement;
}

std::optional<Placement> Residency::claim(const Resources &need) {
  if (need == refused) {
    for (; !vacated.empty(); vacated.pop_back())
      if (std::optional<Placement> placement = claimOn(vacated.back(), need))
        return placement;
    return std::nullopt;
  }
  for (size_t tried = 0; tried < processors.size(); ++tried) {
    std::optional<Placement> placement = claimOn(next, need);
    next = (next + 1) % processors.size();
    if (placement)
      return placement;
  }
  refused = need;
  vacated.clear();
  return std::nullopt;
}

void Residency::release(const Placement &placement, const Resources &need) {
  auto &[free, usedSlots] = processors[placement.multiprocessor];
  free.blocks += need.blocks;
  free.warps += need.warps;
  free.registers += need.registers;
  free.sharedBytes += need.sharedBytes;
  usedSlots &= ~placement.warpSlots;
  // Once the device drains, blocks are spread over it again.
  if (vacated.size() >= processors.size() / 2)
    refused.reset();
  if (refused)
    vacated.push_back(placement.multiprocessor);
}

} // namespace gpusim
