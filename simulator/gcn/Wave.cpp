// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Running a wave, and keeping track of its memory operations.
#include "gcn/Wave.h"

#include "core/Text.h"
#include "gcn/Dispatch.h"

namespace gpusim::gcn {

unsigned Wave::run(unsigned budget) {
  if (vectors.empty())
    start();
  state = Running;
  const Launch &launch = dispatch.launch;
  CodeObject &code = *launch.code;
  unsigned executed = 0;
  auto account = [&] {
    launch.counters.warpInstructions += executed;
    launch.device.nanoseconds += executed;
  };
  try {
    do {
      const Instruction *instruction = code.instructionAt(pc);
      if (!instruction) [[unlikely]]
        throw Fault(FaultKind::InvalidCall, firstLane(exec()),
                    concat("jump to ", hex(pc), ", which is not code"), pc);
      lastAddress = pc;
      pc += instruction->size;
      ++executed;
      if ((instruction->digest & pendingDigest) == 0 &&
          instruction->registers.fitIn(room)) [[likely]]
        instruction->execute(*this, *instruction);
      else
        executeCarefully(*instruction);
    } while (executed < budget && state == Running);
  } catch (const Fault &fault) {
    account();
    throw locate(fault);
  }
  account();
  if (state == Ended)
    end();
  return executed;
}

void Wave::end() {
  wait(0, 0);
  dispatch.giveBack(std::exchange(scratch, {}));
  vectors = std::vector<Row>();
}

void Wave::executeCarefully(const Instruction &instruction) {
  auto execute = [&](const Instruction &actual) {
    checkLoads(actual);
    if (!actual.registers.fitIn(room))
      makeRoom(actual.registers);
    scalars[VccIsZero] = pair(Vcc) == 0;
    scalars[ExecIsZero] = exec() == 0;
    actual.execute(*this, actual);
  };
  if (!indexes || !instruction.text.starts_with("v_"))
    return execute(instruction);

  if (!instruction.text.starts_with("v_mov_b32"))
    refuse("register indexing is simulated only for v_mov_b32");
  constexpr unsigned modeBits[] = {1 << 15, 1 << 12};
  Instruction indexed = instruction;
  for (unsigned i = 0; i < 2; ++i) {
    Operand &operand = indexed.operands[i];
    if (operand.kind == Operand::Vector && scalars[M0] & modeBits[i])
      operand.first += scalars[M0] & 0xff;
  }
  indexed.summarize();
  execute(indexed);
}

void Wave::setIndexing(bool enabled) {
  indexes = enabled;
  room.vectors = 0;
}

void Wave::makeRoom(RegisterCounts needed) {
  RegisterCounts declared = dispatch.declaredRegisters;
  declared.derived = needed.derived;
  if (!needed.fitIn(declared))
    refuse(concat("the kernel's descriptor gives it only ", declared.vectors,
                  " vector, ", declared.accumulators, " accumulator and ",
                  declared.scalars, " scalar registers"));

  constexpr unsigned step = 16;
  constexpr size_t plainRows = FirstAccumulator - FirstVector;
  size_t rows =
      needed.accumulators != 0
          ? plainRows + declared.accumulators
          : std::min<size_t>(alignUp(needed.vectors, step), declared.vectors);
  if (rows > vectors.size()) {
    Row poisoned;
    poisoned.fill(static_cast<uint32_t>(poison));
    vectors.resize(rows, poisoned);
  }
  room.vectors =
      indexes ? 0 : std::min<size_t>(vectors.size(), declared.vectors);
  room.accumulators = vectors.size() > plainRows ? declared.accumulators : 0;
  room.scalars = declared.scalars;
}

void Wave::issue(Unit unit, const Instruction &instruction) {
  // The counters are small, and a wave stalls rather than overflow them.
  constexpr unsigned maxVector = 63;
  constexpr unsigned maxOther = 15;
  ++issued[unit];
  if (instruction.destinations != 0) {
    const Operand &target = instruction.operands[0];
    loads.push_back({issued[unit], target.first, target.count, unit});
    pendingDigest |= registerDigest(target.first, target.count);
  }
  if (!loads.empty() &&
      (unit == GroupMemory ||
       issued[VectorMemory] - loads.front().serial >= maxVector))
    wait(maxVector, maxOther);
}

void Wave::wait(unsigned vectorOperations, unsigned otherOperations) {
  auto covers = [&](Unit unit, uint64_t serial) {
    if (unit == ScalarMemory)
      return otherOperations == 0;
    return issued[unit] - serial >=
           (unit == VectorMemory ? vectorOperations : otherOperations);
  };
  pendingDigest = 0;
  size_t kept = 0;
  for (const Load &load : loads) {
    if (covers(load.unit, load.serial))
      continue;
    pendingDigest |= registerDigest(load.first, load.count);
    loads[kept++] = load;
  }
  loads.erase(loads.begin() + kept, loads.end());

  if (!group.cache) [[likely]]
    return;
  auto [ofStores, ofLevelTwo] = writeBacks;
  bool leavesDevice = ofLevelTwo != 0 && covers(VectorMemory, ofLevelTwo);
  if (leavesDevice || vectorOperations == 0 ||
      (ofStores != 0 && covers(VectorMemory, ofStores))) {
    bool reachesHost =
        leavesDevice || !dispatch.launch.device.processor.isCdna2;
    group.cache->stores.fence(reachesHost ? Scope::System : Scope::Device);
    writeBacks = {0, leavesDevice ? 0 : ofLevelTwo};
  }
}

void Wave::expectWriteBack(bool ofLevelTwo) {
  if (ofLevelTwo || writeBacks[0] == 0)
    writeBacks[ofLevelTwo] = issued[VectorMemory] + 1;
}

void Wave::checkLoads(const Instruction &instruction) const {
  // Loads may follow each other into one register.
  for (unsigned i = instruction.isDeferred ? instruction.destinations : 0;
       i < instruction.operandCount; ++i) {
    const Operand &operand = instruction.operands[i];
    for (const Load &load : loads)
      if (operand.first < load.first + load.count &&
          load.first < operand.first + operand.count)
        refuse(i < instruction.destinations
                   ? "a load's register is overwritten before its s_waitcnt"
                   : "a loaded value is used before its s_waitcnt");
  }
}

void Wave::noteCoherentRead(uint64_t address, bool ofHost) {
  uint64_t key = address ^ pc << 16;
  if (std::ranges::find(recentReads, key) != recentReads.end())
    return notePoll(ofHost);
  recentReads[dispatch.random.below(recentReads.size())] = key;
}

void Wave::notePoll(bool ofHost) {
  dispatch.fruitlessPolls = ofHost ? 0 : dispatch.fruitlessPolls + 1;
  state = Polling;
}

void Wave::refuse(const std::string &reason) const {
  throw Fault(FaultKind::IllegalInstruction, firstLane(exec()), reason);
}

Fault Wave::locate(const Fault &fault) const {
  auto triple = [](const std::array<uint32_t, 3> &values) {
    return concat("(", values[0], ",", values[1], ",", values[2], ")");
  };
  const Launch &launch = dispatch.launch;
  CodeObject &code = *launch.code;
  std::string kernel =
      code.describe(launch.packet.kernelObject + launch.descriptor.entryOffset);
  std::string text = concat(
      fault.what(), "\n  kernel ", kernel.substr(0, kernel.rfind('+')),
      ", block ", triple(group.id), ", thread ", triple(itemOf(fault.lane)));
  if (const Instruction *instruction = code.instructionAt(lastAddress))
    text += concat("\n  at '", instruction->text, "', in ",
                   code.describe(lastAddress));
  return {fault.kind, fault.lane, text, fault.address};
}

} // namespace gpusim::gcn
