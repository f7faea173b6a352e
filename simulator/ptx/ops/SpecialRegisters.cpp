// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "core/Text.h"
#include "ptx/Block.h"
#include "ptx/Operations.h"

namespace gpusim::ptx {
namespace {

/// Gives a register's value in lane 0. `axis` is that of `.x`, `.y` or `.z`.
using Reader = uint64_t (*)(const Warp &warp, unsigned axis);

template <Reader Read>
void broadcast(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  warp.assign(instruction, 0, lanes, Read(warp, instruction.immediate));
}

template <uint32_t (*Read)(unsigned lane)>
void perLane(Warp &warp, const Instruction &instruction, LaneMask lanes) {
  Row &result = warp.write(instruction, 0, lanes);
  forEachLane(lanes, [&](unsigned lane) { result[lane] = Read(lane); });
}

void readThreadIndex(Warp &warp, const Instruction &instruction,
                     LaneMask lanes) {
  const Dim3 &threads = warp.grid.launch.threads;
  unsigned axis = instruction.immediate;
  unsigned first = warp.index * warpSize;
  // Division is slow, and most warps lie within one row of their block.
  bool inOneRow = first % threads.extents[0] + warpSize <= threads.extents[0];
  unsigned base = threads.coordinate(first, axis);
  if (inOneRow && axis != 0)
    return warp.assign(instruction, 0, lanes, base);
  Row &result = warp.write(instruction, 0, lanes);
  forEachLane(lanes, [&](unsigned lane) {
    result[lane] =
        inOneRow ? base + lane : threads.coordinate(first + lane, axis);
  });
}

uint64_t blockSize(const Warp &warp, unsigned axis) {
  return warp.grid.launch.threads.extents[axis];
}
uint64_t blockIndex(const Warp &warp, unsigned axis) {
  return warp.grid.launch.blocks.coordinate(warp.block.index, axis);
}
uint64_t gridSize(const Warp &warp, unsigned axis) {
  return warp.grid.launch.blocks.extents[axis];
}
uint64_t gridId(const Warp &warp, unsigned) { return warp.grid.launch.id; }
uint64_t multiprocessor(const Warp &warp, unsigned) {
  return warp.block.placement.multiprocessor;
}
uint64_t multiprocessors(const Warp &warp, unsigned) {
  return warp.grid.environment.residency.multiprocessors();
}
uint64_t warpSlot(const Warp &warp, unsigned) {
  uint64_t slots = warp.block.placement.warpSlots;
  for (unsigned earlier = 0; earlier < warp.index; ++earlier)
    slots &= slots - 1;
  return std::countr_zero(slots);
}
uint64_t warpSlots(const Warp &, unsigned) { return 64; }
uint64_t dynamicSharedBytes(const Warp &warp, unsigned) {
  return warp.grid.launch.dynamicSharedBytes;
}
uint64_t totalSharedBytes(const Warp &warp, unsigned) {
  return warp.grid.launch.footprint.sharedBytes;
}
/// The clock runs at 1 GHz, so cycles are nanoseconds.
uint64_t time(const Warp &warp, unsigned) {
  // A loop that watches the clock will end, whatever it polls.
  warp.grid.fruitlessPolls = 0;
  return warp.now();
}
uint64_t timeHigh(const Warp &warp, unsigned) { return time(warp, 0) >> 32; }

uint32_t laneIndex(unsigned lane) { return lane; }
uint32_t lanesEqual(unsigned lane) { return laneBit(lane); }
uint32_t lanesBelow(unsigned lane) { return laneBit(lane) - 1; }
uint32_t lanesUpTo(unsigned lane) { return 2 * laneBit(lane) - 1; }
uint32_t lanesAbove(unsigned lane) { return ~lanesUpTo(lane); }
uint32_t lanesFrom(unsigned lane) { return ~lanesBelow(lane); }

struct SpecialRegister {
  std::string_view name;
  Handler read;
  bool hasAxes = false;
};

constexpr SpecialRegister specialRegisters[] = {
    {"%tid", readThreadIndex, true},
    {"%ntid", broadcast<blockSize>, true},
    {"%ctaid", broadcast<blockIndex>, true},
    {"%nctaid", broadcast<gridSize>, true},
    {"%gridid", broadcast<gridId>},
    {"%smid", broadcast<multiprocessor>},
    {"%nsmid", broadcast<multiprocessors>},
    {"%warpid", broadcast<warpSlot>},
    {"%nwarpid", broadcast<warpSlots>},
    {"%dynamic_smem_size", broadcast<dynamicSharedBytes>},
    {"%total_smem_size", broadcast<totalSharedBytes>},
    {"%clock", broadcast<time>},
    {"%clock_hi", broadcast<timeHigh>},
    {"%clock64", broadcast<time>},
    {"%globaltimer", broadcast<time>},
    {"%globaltimer_lo", broadcast<time>},
    {"%globaltimer_hi", broadcast<timeHigh>},
    {"%laneid", perLane<laneIndex>},
    {"%lanemask_eq", perLane<lanesEqual>},
    {"%lanemask_lt", perLane<lanesBelow>},
    {"%lanemask_le", perLane<lanesUpTo>},
    {"%lanemask_gt", perLane<lanesAbove>},
    {"%lanemask_ge", perLane<lanesFrom>}};

/// Old programs read the registers that have since grown at their old widths.
bool hasWidth(const SpecialRegister &special, unsigned bits, bool converts) {
  bool isWide = special.name == "%clock64" || special.name == "%globaltimer";
  if (converts || special.name == "%gridid")
    return true;
  return isWide ? bits == 64 : bits == 32 || (bits == 16 && special.hasAxes);
}

} // namespace

std::optional<Operand> readSpecialRegister(Builder &builder,
                                           std::string_view name, Type type) {
  std::vector<std::string_view> parts = split(name, '.');
  const auto *found =
      std::ranges::find(specialRegisters, parts[0], &SpecialRegister::name);
  if (found == std::end(specialRegisters) ||
      parts.size() != (found->hasAxes ? 2 : 1))
    return std::nullopt;
  if (!builder.accepts.specialRegisters || !type.isInteger() ||
      !hasWidth(*found, type.bits, builder.accepts.widerRegisters))
    throw SyntaxError(concat("'", name, "' cannot be read so"));
  Operand value = builder.compute(found->read, {});
  if (found->hasAxes) {
    requireForm(parts[1] == "x" || parts[1] == "y" || parts[1] == "z");
    builder.code.instructions.back().immediate = parts[1][0] - 'x';
  }
  return value;
}

} // namespace gpusim::ptx
