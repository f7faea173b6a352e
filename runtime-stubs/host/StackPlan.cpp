// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/StackPlan.h"

#include "entry-abi/SegmentPool.h"
#include "runtime-stubs/host/Settings.h"

#include <algorithm>
#include <bit>

namespace warpstack {
namespace {

constexpr uint64_t KiB = 1024;
constexpr uint64_t MiB = KiB * KiB;

/// What a thread may use with no setting.
constexpr uint64_t DefaultStackBytes = 64 * MiB;

/// What the threads of a kernel with no bound share, beyond their known bytes.
struct Headroom {
  uint64_t sharedBytes;
  uint64_t leastForLane;
  uint64_t leastForWarp;
  uint64_t mostForWarp;
};
constexpr uint64_t MostForLane = 1 * MiB;
constexpr Headroom ToGrowFrom = {128 * MiB, 256, 16 * KiB, 128 * KiB};
/// For stacks that cannot grow. A warp gets what stock libgomp gives it.
constexpr Headroom ToLiveIn = {256 * MiB, 4 * KiB, 128 * KiB, 1 * MiB};

constexpr uint32_t GranuleShift = 12;
/// So the smallest segment is one granule.
constexpr uint32_t LeastSpareBytes = 2 * KiB;

/// Lanes whose slices are a multiple of this apart fall on few cache sets.
constexpr uint64_t ConflictingStride = 256;

uint64_t knownBytes(const abi::Tag &tag) {
  return std::min(tag.knownStackBytes, MaxStackBytes);
}

uint64_t withShare(const abi::Tag &tag, Headroom headroom, uint64_t threads) {
  uint64_t share = headroom.sharedBytes / threads;
  bool isWarp = tag.requirements & abi::WarpOwnsStack;
  share =
      std::clamp(share > KiB ? share / KiB * KiB : share, headroom.leastForLane,
                 isWarp ? headroom.mostForWarp : MostForLane);
  uint64_t bytes = knownBytes(tag) + share;
  if (isWarp)
    bytes = std::max(bytes, headroom.leastForWarp);
  return std::min(bytes, MaxStackBytes);
}

/// The bytes that each of `threads` gets, if stacks do not grow.
uint64_t fixedBytes(const StackRequest &request, uint64_t threads) {
  const abi::Tag &tag = request.tag;
  uint64_t known = knownBytes(tag);
  if (!(tag.traits & abi::Unbounded))
    return std::min(known, request.stackSize.value_or(known));
  if (request.stackSize)
    return *request.stackSize;
  // GCC's amdgcn frames also hold saved vector registers, up to 2 KiB of them.
  bool needsMost =
      tag.requirements & abi::StacksGrowUp && tag.traits & abi::Recursive;
  return withShare(tag, ToLiveIn, needsMost ? 1 : threads);
}

/// The bytes that each starts with, if they do.
uint64_t firstBytes(const StackRequest &request, uint64_t threads) {
  if (request.tinySegments)
    return 0;
  Headroom headroom =
      request.tag.traits & abi::CallsOtherUnits ? ToLiveIn : ToGrowFrom;
  headroom.sharedBytes = std::min(headroom.sharedBytes, request.budget / 4);
  auto [bytes, pastThreads] = request.past;
  uint64_t past = std::min(
      bytes, std::min(bytes * pastThreads, request.budget / 2) / threads);
  return std::min(std::max(withShare(request.tag, headroom, threads), past),
                  request.stackSize.value_or(MaxStackBytes));
}

uint64_t threadsInSlot(const StackRequest &request, const StackPlan &plan) {
  return request.tag.requirements & abi::WarpOwnsStack
             ? plan.warpsPerSlot
             : request.geometry.threads();
}

/// A shift puts one segment's end between two stacks. If there may be more
/// ends, a stack's size must also divide a segment's.
void keepWithinSegments(StackPlan &plan) {
  if (plan.bytesFor(plan.wantedSlots) > abi::StackSegmentBytes)
    plan.bytesPerWarp = std::bit_ceil(plan.bytesPerWarp);
  plan.shiftBytes = plan.bytesPerWarp;
}

StackPlan withSlices(StackPlan plan, const StackRequest &request,
                     uint64_t bytes) {
  const abi::Tag &tag = request.tag;
  plan.sliceBytes = bytes;
  uint64_t stride =
      alignUp(std::max<uint64_t>(bytes + tag.reservedStackBytes, 1),
              abi::StackAlignment);
  if (tag.requirements & abi::WarpOwnsStack) {
    plan.bytesPerWarp = stride;
    if (tag.requirements & abi::StacksGrowUp)
      keepWithinSegments(plan);
    plan.stride = plan.bytesPerWarp;
    return plan;
  }
  if (stride % ConflictingStride == 0)
    stride += abi::StackAlignment;
  plan.stride = stride;
  plan.bytesPerWarp = stride * abi::warpSizeOf(tag.requirements);
  plan.unusedTailBytes = plan.slotBytes() - stride * request.geometry.threads();
  return plan;
}

/// All threads at once can have what `fixed` would give them, since no more
/// blocks run than the budget has that for. Segments waste up to as much again.
StackPlan withGrowth(const StackPlan &slots, const StackRequest &request,
                     const StackPlan &fixed) {
  // A partial warp has slices for all of its lanes.
  uint64_t lanes = request.tag.requirements & abi::WarpOwnsStack
                       ? 1
                       : abi::warpSizeOf(request.tag.requirements);
  uint64_t threads = threadsInSlot(request, slots);
  uint64_t slices =
      (slots.threads / threads - 1) * slots.warpsPerSlot * lanes + threads;
  StackPlan plan = withSlices(slots, request, firstBytes(request, slices));
  plan.threads = slices;
  uint64_t most = request.stackSize.value_or(std::clamp(
      2 * knownBytes(request.tag), DefaultStackBytes, MaxStackBytes));
  plan.growth = request.tinySegments
                    ? Growth{most, 0, 0}
                    : Growth{most, LeastSpareBytes, UINT32_MAX};
  uint64_t lacking =
      fixed.sliceBytes - std::min(fixed.sliceBytes, plan.sliceBytes);
  plan.mostSlots = request.budget / (plan.slotBytes() + 2 * lacking * threads);
  return plan;
}

/// A block that shares its slot with later ones pays for a fence. That is
/// spared where the grid is a few times what is resident, as libomptarget's
/// default is, and all its stacks are small.
bool isWorthASlotABlock(const StackRequest &request, const StackPlan &plan) {
  constexpr uint64_t MostWaves = 4;
  uint64_t blocks = request.geometry.blocks();
  if (blocks > MostWaves * plan.wantedSlots || request.stackSize ||
      request.past.bytes)
    return false;
  uint64_t threads = blocks * plan.stacksPerSlot;
  uint64_t bytes = request.tag.traits & abi::Grows
                       ? firstBytes(request, threads)
                       : fixedBytes(request, threads);
  return threads * (bytes + request.tag.reservedStackBytes) <=
         std::min(ToLiveIn.sharedBytes, request.budget / 4);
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
  uint64_t slots =
      (std::max(bytes, shiftBytes) - shiftBytes + unusedTailBytes) /
      slotBytes();
  return std::min(slots, std::max(mostSlots, minimumSlots));
}

DeviceAddress StackPlan::baseIn(DeviceAddress start) const {
  if (!shiftBytes)
    return start;
  return start +
         (alignUp(start, abi::StackSegmentBytes) - start) % bytesPerWarp;
}

uint32_t granuleShiftFor(bool tinySegments) {
  return tinySegments ? abi::LeastGranuleShift : GranuleShift;
}

StackPlan planStacks(const StackRequest &request) {
  const abi::Tag &tag = request.tag;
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

  plan.stacksPerSlot = threadsInSlot(request, plan);
  if (isWorthASlotABlock(request, plan))
    plan.wantedSlots = blocks;
  plan.threads =
      std::min<uint64_t>(plan.wantedSlots, UINT32_MAX) * plan.stacksPerSlot;
  StackPlan fixed =
      withSlices(plan, request, fixedBytes(request, plan.threads));
  if (!(tag.traits & abi::Grows))
    return fixed;
  StackPlan growing = withGrowth(plan, request, fixed);
  if (!request.stackSize || request.tinySegments)
    return growing;

  // Whole stacks of the chosen size are better where they cost little, or where
  // they let more blocks run.
  uint64_t whole = fixed.bytesFor(fixed.wantedSlots);
  bool canShrink = tag.requirements & abi::WarpOwnsStack &&
                   !(tag.requirements & abi::FixedGrid);
  uint64_t least = canShrink ? 1 : plan.minimumSlots;
  bool isBetter =
      std::min(whole, request.budget) <= ToLiveIn.sharedBytes ||
      growing.mostSlots < (whole <= request.budget ? plan.wantedSlots : least);
  return isBetter && fixed.bytesFor(least) <= request.budget ? fixed : growing;
}

} // namespace warpstack
