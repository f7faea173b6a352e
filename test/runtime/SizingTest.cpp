// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Settings, tags and stack sizes: all that needs no device.
#include "runtime-stubs/host/HardwareStack.h"
#include "runtime-stubs/host/Kernel.h"
#include "runtime-stubs/host/Settings.h"
#include "runtime-stubs/host/StackPlan.h"

#include <gtest/gtest.h>

namespace warpstack {
namespace {

constexpr uint64_t KiB = 1024;

TEST(Settings, ReadsTheSyntaxOfOmpStacksize) {
  EXPECT_EQ(*parseSize("20"), 20 * KiB);
  EXPECT_EQ(*parseSize("2000500B"), 2000500U);
  EXPECT_EQ(*parseSize(" 3000 k "), 3000 * KiB);
  EXPECT_EQ(*parseSize("10M"), 10 * KiB * KiB);
  EXPECT_EQ(*parseSize("5g"), 5 * KiB * KiB * KiB);
  for (const char *bad : {"", "K", "0", "-4K", "1.5M", "4KB", "4 4", "0x10",
                          "99999999999999999999", "17179869184G"})
    EXPECT_FALSE(parseSize(bad)) << bad;
}

std::string refusal(const abi::Tag &tag, size_t bytes = sizeof(abi::Tag)) {
  Result<abi::Tag> parsed =
      parseTag({reinterpret_cast<const std::byte *>(&tag), bytes});
  return parsed ? "" : parsed.error().message;
}

TEST(Tag, RefusesWhatItCannotLaunch) {
  auto says = [](const std::string &message, const char *words) {
    return message.find(words) != std::string::npos;
  };
  EXPECT_EQ(refusal({.appendedArguments = 3, .traits = 1U << 31}), "");
  EXPECT_PRED2(says, refusal({.abiVersion = 3}), "version 3");
  EXPECT_PRED2(says, refusal({.abiVersion = 3}, 8), "versions up to 2");
  EXPECT_PRED2(says, refusal({.requirements = 1U << 31}), "requirements");
  EXPECT_PRED2(says, refusal({.magic = 1}), "magic");
  EXPECT_PRED2(says, refusal({.appendedArguments = 2}), "2 appended");
  EXPECT_PRED2(says, refusal({}, 39), "too short");
  EXPECT_PRED2(says, refusal({}, 7), "only 7 bytes");
}

StackPlan plan(abi::Tag tag, uint32_t blocks, uint32_t threads,
               std::optional<uint64_t> setting = std::nullopt) {
  tag.reservedStackBytes = 16;
  return planStacks({tag, {{blocks, 1, 1}, {threads, 1, 1}}, 1000, setting});
}

uint64_t perLane(const StackPlan &sizes) {
  return sizes.bytesPerWarp / 32 - 16;
}

TEST(StackPlan, ABoundedKernelGetsItsBound) {
  abi::Tag tag = {.knownStackBytes = 4096};
  EXPECT_EQ(perLane(plan(tag, 1, 32)), 4096U);
  EXPECT_EQ(perLane(plan(tag, 1, 32, 64 * KiB)), 4096U);
  EXPECT_EQ(perLane(plan(tag, 1, 32, KiB)), KiB);
}

TEST(StackPlan, AnUnboundedKernelGetsItsShare) {
  abi::Tag tag = {.traits = abi::Unbounded, .knownStackBytes = 96};
  EXPECT_EQ(perLane(plan(tag, 1, 32)), KiB * KiB + 96);
  EXPECT_EQ(perLane(plan(tag, 32, 128)), 64 * KiB + 96);
  EXPECT_EQ(perLane(plan(tag, 1000, 1024)), 4 * KiB + 96);
  EXPECT_EQ(perLane(plan(tag, 1, 32, 2 * KiB)), 2 * KiB);
  tag.requirements = abi::WarpOwnsStack | abi::SlotPerBlock;
  EXPECT_EQ(plan(tag, 1000, 1024).bytesPerWarp, 128 * KiB + 16);
}

constexpr uint64_t MiB = KiB * KiB;

/// A full launch of 1,000 blocks of 256 threads.
StackPlan planGrowth(uint64_t budget, std::optional<uint64_t> setting = {},
                     PastNeed past = {}, uint32_t traits = 0) {
  abi::Tag tag = {.traits = abi::Unbounded | abi::Grows | traits};
  return planStacks(
      {tag, {{5000, 1, 1}, {256, 1, 1}}, 1000, setting, budget, past});
}

TEST(StackPlan, AStackThatGrowsStartsSmall) {
  StackPlan sizes = planGrowth(20'000 * MiB);
  EXPECT_EQ(sizes.growth.value_or(Growth{}).mostStackBytes, 64 * MiB);
  EXPECT_LE(sizes.bytesFor(1000), 132 * MiB);
  EXPECT_EQ(sizes.slotsIn(sizes.bytesFor(1000)), 1000U);
  EXPECT_EQ(planGrowth(20'000 * MiB, {}, {}, abi::CallsOtherUnits).sliceBytes,
            4 * KiB);
}

TEST(StackPlan, NoMoreBlocksRunThanCouldAllGrowToTheSetting) {
  StackPlan sizes = planGrowth(20'000 * MiB, MiB);
  EXPECT_TRUE(sizes.growth);
  EXPECT_EQ(sizes.slotsIn(UINT64_MAX), 39U);
  // Whole stacks let every block run.
  EXPECT_FALSE(planGrowth(20'000 * MiB, 64 * KiB).growth);
  // Not even one block could, but few threads may need it.
  EXPECT_TRUE(planGrowth(20'000 * MiB, 1024 * MiB).growth);
}

TEST(StackPlan, ALaunchStartsFromWhatMostThreadsNeededBefore) {
  EXPECT_EQ(planGrowth(20'000 * MiB, {}, {8 * KiB, 256'000}).sliceBytes,
            8 * KiB);
  // What a few needed is no reason to give it to many.
  EXPECT_LE(planGrowth(20'000 * MiB, {}, {8 * MiB, 8}).sliceBytes, KiB);
}

TEST(HardwareStack, ARecursionWishesForMoreUnlessThereIsASetting) {
  Kernel kernel;
  kernel.tag.traits = abi::GuardsHardwareStack | abi::RecursesOnHardware;
  kernel.facts.cycleBytes = 600;
  kernel.facts.cycleFrameBytes = 100;
  EXPECT_EQ(planHardwareStack(kernel, KiB, {}).wishedBytes, 64 * 600U);
  EXPECT_EQ(planHardwareStack(kernel, KiB, 8 * KiB).wishedBytes, 0U);

  kernel.tag.requirements = abi::GroupContext;
  kernel.tag.extraHardwareStackBytes = 48 * KiB;
  EXPECT_EQ(planHardwareStack(kernel, KiB, {}).wishedBytes, 48 * KiB);
  EXPECT_EQ(planHardwareStack(kernel, KiB, 100 * KiB).guarded, 100 * KiB);
}

TEST(HardwareStack, FilesAddNothingToCallsThatAreKnown) {
  Kernel kernel;
  kernel.tag.requirements = abi::FileService;
  EXPECT_GT(planHardwareStack(kernel, KiB, {}).limit, 2 * KiB);
  kernel.facts.callStackBytes = 1400;
  EXPECT_EQ(planHardwareStack(kernel, KiB, {}).limit, 1400U);
}

TEST(StackPlan, MemoryFollowsTheLaunch) {
  abi::Tag tag = {.traits = abi::Unbounded};
  EXPECT_EQ(plan(tag, 1, 128, 64 * KiB).bytesFor(1), 128 * (64 * KiB + 16));
  EXPECT_EQ(plan(tag, 1, 4, KiB).bytesFor(1), 4 * (KiB + 16));
  EXPECT_EQ(plan(tag, 7, 32).wantedSlots, 7U);
  EXPECT_EQ(plan(tag, 100000, 32).wantedSlots, 1000U);
  EXPECT_EQ(plan(tag, 1, 1024, MaxStackBytes).bytesFor(1ULL << 40), UINT64_MAX);
}

TEST(StackPlan, AWideWarpHas64Slices) {
  StackPlan sizes =
      plan({.requirements = abi::WideWarps, .knownStackBytes = 48}, 1, 65);
  EXPECT_EQ(sizes.bytesPerWarp, 64 * 64U);
  EXPECT_EQ(sizes.warpsPerSlot, 2U);
}

TEST(StackPlan, NoStackThatGrowsUpCrossesASegmentsEnd) {
  abi::Tag tag = {.requirements = abi::WarpOwnsStack | abi::SlotPerBlock |
                                  abi::WideWarps | abi::StacksGrowUp,
                  .traits = abi::Unbounded};
  constexpr uint64_t Segment = 1ULL << 32;
  for (uint64_t setting : {KiB, 100 * KiB, 3000 * KiB, MaxStackBytes})
    for (uint32_t blocks : {1, 7, 300})
      for (uint64_t before : {uint64_t{0}, uint64_t{256}, 3 * setting / 2}) {
        StackPlan sizes = plan(tag, blocks, 16 * 64, setting);
        DeviceAddress start = 5 * Segment - before / 256 * 256;
        DeviceAddress stack = sizes.baseIn(start);
        EXPECT_EQ(stack % 16, 0U);
        EXPECT_GE(sizes.bytesPerWarp, setting + 16);
        EXPECT_EQ(sizes.slotsIn(sizes.bytesFor(blocks)), blocks);
        for (uint32_t warp = 0; warp < 16 * blocks; ++warp) {
          ASSERT_EQ(stack / Segment,
                    (stack + sizes.bytesPerWarp - 1) / Segment);
          stack += sizes.bytesPerWarp;
        }
        EXPECT_LE(stack, start + sizes.bytesFor(blocks));
      }
}

TEST(StackPlan, PadsAPowerOfTwoStride) {
  EXPECT_EQ(plan({.knownStackBytes = 1008}, 1, 32).bytesPerWarp, 32 * 1040U);
}

} // namespace
} // namespace warpstack
