// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How much stack a launch gets. Pure arithmetic; docs/stacks.md has the rules.
#pragma once

#include "entry-abi/Tag.h"
#include "runtime-stubs/host/Device.h"

#include <optional>

namespace warpstack {

struct StackPlan {
  uint64_t bytesPerWarp = 0;
  uint32_t warpsPerSlot = 0;
  /// Enough that no block waits for a slot.
  uint64_t wantedSlots = 0;
  /// The launch cannot run with fewer.
  uint64_t minimumSlots = 0;
  /// The slices of lanes that a partial warp lacks. The last slot goes without.
  uint64_t unusedTailBytes = 0;
  /// Room to shift the stacks so that none crosses the end of a segment.
  uint64_t shiftBytes = 0;

  uint64_t slotBytes() const { return bytesPerWarp * warpsPerSlot; }
  /// Saturates.
  uint64_t bytesFor(uint64_t slots) const;
  uint64_t slotsIn(uint64_t bytes) const;
  /// Where the first stack goes, in memory that starts at `start`.
  DeviceAddress baseIn(DeviceAddress start) const;
};

struct StackRequest {
  abi::Tag tag;
  Geometry geometry;
  uint32_t residentBlocks = 0;
  /// WARPSTACK_STACK_SIZE.
  std::optional<uint64_t> stackSize;
};

StackPlan planStacks(const StackRequest &request);

} // namespace warpstack
