// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Instructions that move values between lanes, or depend on a lane's number.
#include "gcn/Handlers.h"

namespace gpusim::gcn {
namespace {

/// The variant is the first lane that the mask stands for.
void countLowerLanes(Wave &wave, const Instruction &instruction) {
  const auto &operands = instruction.operands;
  forEachLane(wave.exec(), [&](unsigned lane) {
    LaneMask mask = LaneMask{wave.word(operands[1], lane)}
                    << instruction.variant;
    wave.row(operands[0].first)[lane] =
        std::popcount(mask & (laneBit(lane) - 1)) +
        wave.word(operands[2], lane);
  });
}

void readLane(Wave &wave, const Instruction &instruction) {
  const auto &operands = instruction.operands;
  wave.scalars[operands[0].first] =
      wave.word(operands[1], wave.word(operands[2]) % wave.lanes);
}

void readFirstLane(Wave &wave, const Instruction &instruction) {
  const auto &operands = instruction.operands;
  wave.scalars[operands[0].first] =
      wave.word(operands[1], firstLane(wave.exec()));
}

void writeLane(Wave &wave, const Instruction &instruction) {
  const auto &operands = instruction.operands;
  wave.row(operands[0].first)[wave.word(operands[2]) % wave.lanes] =
      wave.word(operands[1]);
}

void swapRegisters(Wave &wave, const Instruction &instruction) {
  Row &a = wave.row(instruction.operands[0].first);
  Row &b = wave.row(instruction.operands[1].first);
  forEachLane(wave.exec(), [&](unsigned lane) { std::swap(a[lane], b[lane]); });
}

void swapHalves(Wave &wave, const Instruction &instruction) {
  auto halfOf = [&](const Operand &operand, unsigned lane) {
    return reinterpret_cast<char *>(&wave.row(operand.first)[lane]) +
           operand.field.position / 8;
  };
  forEachLane(wave.exec(), [&](unsigned lane) {
    char *half = halfOf(instruction.operands[0], lane);
    std::swap_ranges(half, half + 2, halfOf(instruction.operands[1], lane));
  });
}

/// Each lane chooses a source in its own row of 16, or with `Crosses` in the
/// other one. The variant says what becomes of one whose source is not active.
template <bool Crosses>
void permuteRow(Wave &wave, const Instruction &instruction) {
  constexpr unsigned readsInactive = 1;
  constexpr unsigned readsZero = 2;
  const auto &operands = instruction.operands;
  uint64_t choices =
      uint64_t{wave.word(operands[3])} << 32 | wave.word(operands[2]);
  Row values = wave.row(operands[1].first);
  Row &target = wave.row(operands[0].first);
  forEachLane(wave.exec(), [&](unsigned lane) {
    unsigned other = ((lane & ~15U) ^ (Crosses ? 16 : 0)) |
                     (choices >> 4 * (lane & 15) & 15);
    if (wave.exec() >> other & 1 || instruction.variant & readsInactive)
      target[lane] = values[other];
    else if (instruction.variant & readsZero)
      target[lane] = 0;
  });
}

/// It does nothing in a wave of 32 lanes.
void swapWaveHalves(Wave &wave, const Instruction &instruction) {
  Row values = wave.row(instruction.operands[1].first);
  Row &target = wave.row(instruction.operands[0].first);
  forEachLane(wave.lanes == maxLanes ? wave.exec() : 0,
              [&](unsigned lane) { target[lane] = values[lane ^ 32]; });
}

/// Each lane pulls its value from the lane that `partnerOf` names, or pushes it
/// there. A lane that gets none from an active one gets zero.
template <typename Partner>
void exchange(Wave &wave, const Instruction &instruction, bool pulls,
              Partner partnerOf) {
  const Row &values =
      wave.row(instruction.operands[instruction.operandCount - 1].first);
  Row result{};
  LaneMask lanes = wave.exec();
  forEachLane(lanes, [&](unsigned lane) {
    unsigned other = partnerOf(lane);
    if (lanes >> other & 1)
      result[pulls ? lane : other] = values[pulls ? other : lane];
  });
  Row &target = wave.row(instruction.operands[0].first);
  forEachLane(lanes, [&](unsigned lane) { target[lane] = result[lane]; });
  wave.issue(Wave::GroupMemory, instruction);
}

void permute(Wave &wave, const Instruction &instruction) {
  // RDNA takes a wave of 64 lanes as two of 32.
  unsigned span = wave.processor.nativeLanes();
  exchange(wave, instruction, instruction.variant, [&](unsigned lane) {
    uint32_t address =
        wave.word(instruction.operands[1], lane) + instruction.offsets[0];
    return (lane & -span) | address / 4 % span;
  });
}

void swizzle(Wave &wave, const Instruction &instruction) {
  unsigned pattern = instruction.offsets[0];
  if (pattern >= 0xc000)
    wave.refuse("unknown instruction");
  exchange(wave, instruction, true, [&](unsigned lane) {
    if (pattern >> 15)
      return (lane & ~3U) | (pattern >> 2 * (lane & 3) & 3);
    return (lane & 32) |
           ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
  });
}

} // namespace

void addLaneOperations(OperationTable &table) {
  table["v_mbcnt_lo_u32_b32"] = {countLowerLanes, 1, 0};
  table["v_mbcnt_hi_u32_b32"] = {countLowerLanes, 1, 32};
  table["v_readlane_b32"] = {readLane};
  table["v_readfirstlane_b32"] = {readFirstLane};
  table["v_writelane_b32"] = {writeLane};
  table["v_swap_b32"] = {swapRegisters, 0};
  table["v_swap_b16"] = {.execute = swapHalves,
                         .destinations = 0,
                         .formats = {formatOf<uint16_t>, formatOf<uint16_t>}};
  table["v_permlane16_b32"] = {permuteRow<false>, 1, 0,
                               Operation::TakesSelection};
  table["v_permlanex16_b32"] = {permuteRow<true>, 1, 0,
                                Operation::TakesSelection};
  table["v_permlane64_b32"] = {swapWaveHalves};
  table["ds_bpermute_b32"] = deferred(permute, 1, true);
  table["ds_permute_b32"] = deferred(permute, 1, false);
  table["ds_swizzle_b32"] = deferred(swizzle, 1);
}

} // namespace gpusim::gcn
