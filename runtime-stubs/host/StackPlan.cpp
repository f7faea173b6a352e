// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/StackPlan.h"

#include "runtime-stubs/host/Settings.h"

#include <algorithm>
#include <bit>

namespace warpstack {
namespace {

constexpr uint64_t KiB = 1024;
constexpr uint64_t MiB = KiB * KiB;

/// What the threads of a kernel with no bound share, and the limits on a share.
constexpr uint64_t SharedHeadroom = 256 * MiB;
constexpr uint64_t MinHeadroom = 4 * KiB;
constexpr uint64_t MaxHeadroom = 1 * MiB;
/// What stock libgomp gives, so that no GCC program gets less than it had.
constexpr uint64_t MinWarpBytes = 128 * KiB;

/// Lanes whose slices are a multiple of this apart fall on few cache sets.
constexpr uint64_t ConflictingStride = 256;

/// The bytes that one thread can use, when `threads` of them have stacks.
uint64_t usableBytes(const StackRequest &request, uint64_t threads) {
  const abi::Tag &tag = request.tag;
  uint64_t known = std::min(tag.knownStackBytes, MaxStackBytes);
  if (!(tag.traits & abi::Unbounded))
    return std::min(known, request.stackSize.value_or(known));
  if (request.stackSize)
    return *request.stackSize;

  uint64_t share = SharedHeadroom / threads / KiB * KiB;
  // GCC's amdgcn frames also hold saved vector registers, up to 2 KiB of them.
  if (tag.requirements & abi::StacksGrowUp && tag.traits & abi::Recursive)
    share = MaxHeadroom;
  uint64_t bytes = known + std::clamp(share, MinHeadroom, MaxHeadroom);
  if (tag.requirements & abi::WarpOwnsStack)
    bytes = std::max(bytes, MinWarpBytes);
  return std::min(bytes, MaxStackBytes);
}

/// A shift puts one segment's end between two stacks. If there may be more
/// ends, a stack's size must also divide a segment's.
void keepWithinSegments(StackPlan &plan) {
  if (plan.bytesFor(plan.wantedSlots) > abi::StackSegmentBytes)
    plan.bytesPerWarp = std::bit_ceil(plan.bytesPerWarp);
  plan.shiftBytes = plan.bytesPerWarp;
}

} // namespace

uint64_t StackPlan::bytesFor(uint64_t slots) const {
  uint64_t bytes = 0;
  if (__builtin_mul_overflow(slots, slotBytes(), &bytes))
    return UINT64_MAX;
  return std::min(bytes - unusedTailBytes, UINT64_MAX - shiftBytes) +
         shiftBytes;
}

uint64_t StackPlan::slotsIn(uint64_t bytes) const {
  return (std::max(bytes, shiftBytes) - shiftBytes + unusedTailBytes) /
         slotBytes();
}

DeviceAddress StackPlan::baseIn(DeviceAddress start) const {
  if (!shiftBytes)
    return start;
  return start +
         (alignUp(start, abi::StackSegmentBytes) - start) % bytesPerWarp;
}

StackPlan planStacks(const StackRequest &request) {
  const abi::Tag &tag = request.tag;
  bool warpOwnsStack = tag.requirements & abi::WarpOwnsStack;
  uint32_t warpSize = abi::warpSizeOf(tag.requirements);
  uint64_t lanes = request.geometry.threads();
  uint64_t blocks = request.geometry.blocks();

  StackPlan plan;
  plan.warpsPerSlot = alignUp(lanes, warpSize) / warpSize;
  if (tag.requirements & abi::SlotPerBlock) {
    plan.minimumSlots = plan.wantedSlots = blocks;
  } else {
    plan.wantedSlots = std::clamp<uint64_t>(request.residentBlocks, 1, blocks);
    plan.minimumSlots = request.geometry.isCooperative ? plan.wantedSlots : 1;
  }

  uint64_t threads = std::min(plan.wantedSlots, SharedHeadroom) *
                     (warpOwnsStack ? plan.warpsPerSlot : lanes);
  uint64_t stride =
      alignUp(std::max<uint64_t>(
                  usableBytes(request, threads) + tag.reservedStackBytes, 1),
              abi::StackAlignment);
  if (warpOwnsStack) {
    plan.bytesPerWarp = stride;
    if (tag.requirements & abi::StacksGrowUp)
      keepWithinSegments(plan);
    return plan;
  }
  if (stride % ConflictingStride == 0)
    stride += abi::StackAlignment;
  plan.bytesPerWarp = stride * warpSize;
  plan.unusedTailBytes = plan.slotBytes() - stride * lanes;
  return plan;
}

} // namespace warpstack
