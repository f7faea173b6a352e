// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Running a wave.
#include "gcn/Wave.h"

#include "core/Callers.h"
#include "core/Text.h"
#include "gcn/Dispatch.h"

#include <map>

namespace gpusim::gcn {

Wave::Wave(Dispatch &dispatch, Workgroup &group, unsigned index)
    : dispatch(dispatch), group(group),
      processor(dispatch.launch.device.processor), index(index),
      lanes(dispatch.launch.descriptor.lanes()),
      everyLane(allLanes >> (maxLanes - lanes)) {}

unsigned Wave::run(unsigned budget) {
  state = Running;
  const Launch &launch = dispatch.launch;
  Code &code = launch.code->codeFor(lanes);
  unsigned executed = 0;
  auto account = [&] {
    launch.counters.warpInstructions += executed;
    launch.device.nanoseconds += executed;
  };
  try {
    if (vectors.empty())
      start();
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
  wait({0, 0, 0});
  dispatch.giveBack(std::exchange(scratch, {}));
  vectors = std::vector<Row>();
}

void Wave::executeCarefully(const Instruction &instruction) {
  auto execute = [&](const Instruction &actual) {
    checkLoads(actual);
    if (!actual.registers.fitIn(room))
      makeRoom(actual.registers);
    scalars[VccIsZero] = mask(Vcc) == 0;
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

void Wave::refuse(const std::string &reason) const {
  throw Fault(FaultKind::IllegalInstruction, firstLane(exec()), reason);
}

Fault Wave::locate(const Fault &fault) const {
  auto triple = [](const std::array<uint32_t, 3> &values) {
    return concat("(", values[0], ",", values[1], ",", values[2], ")");
  };
  const Launch &launch = dispatch.launch;
  CodeObject &code = *launch.code;
  std::string kernel = code.functionAt(launch.packet.kernelObject +
                                       launch.descriptor.entryOffset);
  std::string text =
      concat(fault.what(), "\n  kernel ", kernel, ", block ", triple(group.id),
             ", thread ", triple(itemOf(fault.lane)));
  if (const Instruction *instruction =
          code.codeFor(lanes).instructionAt(lastAddress))
    text += concat("\n  at '", instruction->text, "', in ",
                   code.describe(lastAddress));
  // A call may be the last instruction of its function.
  auto call = [&](size_t depth) { return returnAddresses.rbegin()[depth] - 1; };
  // A deep recursion has few addresses, and each may cost a search of DWARF.
  std::map<uint64_t, std::string> names;
  auto nameOf = [&](size_t depth) {
    auto [known, isNew] = names.try_emplace(call(depth));
    if (isNew)
      known->second = code.functionAt(call(depth));
    return known->second;
  };
  text += describeCallers(returnAddresses.size(), nameOf, [&](size_t depth) {
    return code.findSourcePlace(call(depth));
  });
  return {fault.kind, fault.lane, text, fault.address};
}

} // namespace gpusim::gcn
