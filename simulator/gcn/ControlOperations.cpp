// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Control flow, waits, and the state of a wave.
#include "gcn/Dispatch.h"
#include "gcn/Handlers.h"

namespace gpusim::gcn {
namespace {

void branch(Wave &wave, const Instruction &instruction) {
  uint64_t words = instruction.operands[instruction.destinations].bits;
  wave.pc += 4 * int64_t{static_cast<int16_t>(words)};
}

template <Register Tested, bool IsSet>
void branchIf(Wave &wave, const Instruction &instruction) {
  if ((Tested == Scc ? wave.scalars[Scc] != 0 : wave.pair(Tested) != 0) ==
      IsSet)
    branch(wave, instruction);
}

void getPc(Wave &wave, const Instruction &instruction) {
  wave.setPair(instruction.operands[0].first, wave.pc);
}

void call(Wave &wave, const Instruction &instruction) {
  getPc(wave, instruction);
  branch(wave, instruction);
}

void jump(Wave &wave, const Instruction &instruction) {
  uint64_t target = wave.pair(instruction.operands[instruction.destinations]);
  if (instruction.destinations != 0)
    getPc(wave, instruction);
  wave.pc = target;
}

void setState(Wave &wave, const Instruction &instruction) {
  wave.state = static_cast<Wave::State>(instruction.variant);
}

void sleep(Wave &wave, const Instruction &instruction) {
  constexpr unsigned cyclesEach = 64;
  wave.dispatch.sleep(cyclesEach * (instruction.operands[0].bits & 127));
  wave.state = Wave::Polling;
}

void waitForCounters(Wave &wave, const Instruction &instruction) {
  wave.wait(instruction.outstanding[0], instruction.outstanding[1]);
}

void invalidateCache(Wave &wave, const Instruction &) {
  if (wave.group.cache)
    wave.group.cache->invalidate();
}

void writeBackLevelTwo(Wave &wave, const Instruction &instruction) {
  wave.expectWriteBack(true);
  wave.issue(Wave::VectorMemory, instruction);
}

void trap(Wave &wave, const Instruction &instruction) {
  // With no debugger attached, its trap does nothing.
  constexpr unsigned debugTrap = 3;
  if (instruction.operands[0].bits != debugTrap)
    throw Fault(FaultKind::Trap, firstLane(wave.exec()), "the kernel trapped");
}

/// The variant is the length of a tick, in nanoseconds.
void readClock(Wave &wave, const Instruction &instruction) {
  wave.setPair(instruction.operands[0].first,
               wave.dispatch.launch.device.nanoseconds / instruction.variant);
  wave.issue(Wave::ScalarMemory, instruction);
  // The clock advances between turns.
  wave.state = Wave::Paused;
}

/// The bits of a hardware register that s_getreg and s_setreg name.
struct HardwareField {
  enum Name : unsigned {
    ModeRegister = 1,
    TrapStatus = 3,
    Identity,
    Apertures = 15
  };

  explicit HardwareField(const Operand &operand)
      : name(operand.bits & 63), position(operand.bits >> 6 & 31),
        mask(~0U >> (31 - (operand.bits >> 11 & 31))) {}

  unsigned name;
  unsigned position;
  uint32_t mask;
};

/// The slot of the wave, its SIMD unit, and its compute unit.
uint32_t identityOf(const Wave &wave) {
  uint64_t slots = wave.group.placement.warpSlots;
  for (unsigned lower = 0; lower < wave.index; ++lower)
    slots &= slots - 1;
  unsigned slot = std::countr_zero(slots);
  return slot / 4 | slot % 4 << 4 |
         wave.group.placement.multiprocessor % 256 << 8;
}

void getRegister(Wave &wave, const Instruction &instruction) {
  HardwareField field(instruction.operands[1]);
  uint32_t value = 0;
  if (field.name == HardwareField::ModeRegister)
    value = wave.mode;
  else if (field.name == HardwareField::Identity)
    value = identityOf(wave);
  else if (field.name == HardwareField::Apertures)
    value = groupAperture >> 32 | privateAperture >> 48;
  else if (field.name != HardwareField::TrapStatus)
    wave.refuse("this hardware register is not simulated");
  wave.scalars[instruction.operands[0].first] =
      value >> field.position & field.mask;
}

void setRegister(Wave &wave, const Instruction &instruction) {
  constexpr uint32_t roundingBits = 0xf;
  HardwareField field(instruction.operands[0]);
  if (field.name != HardwareField::ModeRegister)
    wave.refuse("this hardware register is not simulated");
  wave.mode &= ~(field.mask << field.position);
  wave.mode |= (wave.word(instruction.operands[1]) & field.mask)
               << field.position;
  if (wave.mode & roundingBits)
    wave.refuse("only rounding to nearest is simulated");
}

/// Takes the index from the source, and from the variant what it applies to.
void startIndexing(Wave &wave, const Instruction &instruction) {
  uint32_t &control = wave.scalars[M0];
  control = (control & ~0xf0ffU) | instruction.variant << 12 |
            (wave.word(instruction.operands[0]) & 0xff);
  wave.setIndexing(true);
}

void stopIndexing(Wave &wave, const Instruction &) { wave.setIndexing(false); }

/// The variant is the operand whose number M0 adds to.
void moveRelative(Wave &wave, const Instruction &instruction) {
  Operand operands[] = {instruction.operands[0], instruction.operands[1]};
  Operand &indexed = operands[instruction.variant];
  if (uint64_t{wave.scalars[M0]} + indexed.first + indexed.count > FlatScratch)
    wave.refuse("the index is beyond the scalar registers");
  indexed.first += wave.scalars[M0];
  if (indexed.count == 1)
    wave.scalars[operands[0].first] = wave.word(operands[1]);
  else
    wave.setPair(operands[0].first, wave.pair(operands[1]));
}

} // namespace

void addControlOperations(OperationTable &table) {
  table["s_branch"] = {branch, 0};
  table["s_cbranch_scc0"] = {branchIf<Scc, false>, 0};
  table["s_cbranch_scc1"] = {branchIf<Scc, true>, 0};
  table["s_cbranch_vccz"] = {branchIf<Vcc, false>, 0};
  table["s_cbranch_vccnz"] = {branchIf<Vcc, true>, 0};
  table["s_cbranch_execz"] = {branchIf<Exec, false>, 0};
  table["s_cbranch_execnz"] = {branchIf<Exec, true>, 0};
  table["s_getpc_b64"] = {getPc};
  table["s_call_b64"] = {call};
  table["s_setpc_b64"] = {jump, 0};
  table["s_swappc_b64"] = {jump};
  table["s_endpgm"] = {setState, 0, Wave::Ended};
  table["s_barrier"] = {setState, 0, Wave::AtBarrier};
  table["s_sleep"] = {sleep, 0};
  table["s_waitcnt"] = {waitForCounters, 0};
  table["s_trap"] = {trap, 0};
  table["s_memtime"] = deferred(readClock, 1, 1);
  table["s_memrealtime"] = deferred(readClock, 1, 10);
  table["s_getreg_b32"] = {getRegister};
  table["s_setreg_b32"] = table["s_setreg_imm32_b32"] = {setRegister, 0};
  table["s_set_gpr_idx_on"] = {startIndexing, 0};
  table["s_set_gpr_idx_off"] = {stopIndexing, 0};
  table["s_movreld_b32"] = table["s_movreld_b64"] = {moveRelative, 1, 0};
  table["s_movrels_b32"] = table["s_movrels_b64"] = {moveRelative, 1, 1};
  table["buffer_wbinvl1"] = table["buffer_wbinvl1_vol"] = {invalidateCache, 0};
  table["buffer_wbl2"] = {writeBackLevelTwo, 0};
  // Timing is not modelled, nor what the other caches have read.
  for (const char *name : {"s_nop", "v_nop", "s_setprio", "s_wakeup",
                           "s_dcache_wb", "s_dcache_wb_vol", "s_dcache_inv",
                           "s_dcache_inv_vol", "s_icache_inv", "buffer_invl2"})
    table[name] = {setState, 0, Wave::Running};
}

} // namespace gpusim::gcn
