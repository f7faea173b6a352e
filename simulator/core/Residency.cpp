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

std::optional<Placement> Residency::claim(const Resources &need) {
  for (size_t tried = 0; tried < processors.size(); ++tried) {
    Placement placement{next, 0};
    auto &[free, usedSlots] = processors[next];
    next = (next + 1) % processors.size();
    if (free.warps < need.warps || free.fit(need) == 0)
      continue;
    free.blocks -= need.blocks;
    free.warps -= need.warps;
    free.registers -= need.registers;
    free.sharedBytes -= need.sharedBytes;
    for (unsigned warp = 0; warp < need.warps; ++warp) {
      uint64_t lowestFree = ~usedSlots & (usedSlots + 1);
      usedSlots |= lowestFree;
      placement.warpSlots |= lowestFree;
    }
    return placement;
  }
  return std::nullopt;
}

void Residency::release(const Placement &placement, const Resources &need) {
  auto &[free, usedSlots] = processors[placement.multiprocessor];
  free.blocks += need.blocks;
  free.warps += need.warps;
  free.registers += need.registers;
  free.sharedBytes += need.sharedBytes;
  usedSlots &= ~placement.warpSlots;
}

} // namespace gpusim
