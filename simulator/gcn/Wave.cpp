// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Starting and running a wave.
#include "gcn/Wave.h"

#include "core/Text.h"
#include "gcn/Dispatch.h"

namespace gpusim::gcn {

std::array<uint32_t, 3> Wave::itemOf(unsigned lane) const {
  unsigned item = index * waveSize + lane;
  auto [width, height, depth] = group.size;
  return {item % width, item / width % height, item / width / height};
}

void Wave::allocateScratch() {
  const Launch &launch = dispatch.launch;
  scratchBytes = alignUp(launch.packet.privateBytes, 16) * waveSize;
  // Hardware never lets one cross a multiple of 4 GiB, and GCC counts on that.
  while (scratchBytes != 0 &&
         (scratchBase == 0 ||
          (scratchBase ^ (scratchBase + scratchBytes)) >> 32)) {
    releaseScratch();
    scratchBase =
        launch.memory
            .allocate(MemoryKind::Heap, launch.device.owner, scratchBytes, 1024)
            .base;
  }
}

void Wave::releaseScratch() {
  if (scratchBase != 0)
    dispatch.launch.memory.release(std::exchange(scratchBase, 0));
}

void Wave::growVectors(unsigned end) {
  std::array<uint32_t, waveSize> poisoned;
  poisoned.fill(static_cast<uint32_t>(poison));
  vectors.resize(end - FirstVector, poisoned);
}

void Wave::start() {
  const Launch &launch = dispatch.launch;
  const KernelDescriptor &descriptor = launch.descriptor;
  allocateScratch();
  pc = launch.packet.kernelObject + descriptor.entryOffset;
  std::fill_n(scalars.begin(), Exec, static_cast<uint32_t>(poison));

  // The descriptor's bits choose among these, which are then packed in order.
  constexpr uint64_t swizzled = uint64_t{1} << 63;
  const uint64_t pointers[] = {launch.packetAddress, launch.queueAddress,
                               launch.packet.arguments, launch.id, scratchBase};
  unsigned next = 0;
  if (descriptor.properties & 1) {
    setPair(0, scratchBase | swizzled);
    next = 4;
  }
  for (unsigned bit = 1; bit <= std::size(pointers); ++bit) {
    if (descriptor.properties >> bit & 1) {
      setPair(next, pointers[bit - 1]);
      next += 2;
    }
  }
  if (descriptor.properties >> 6 & 1)
    scalars[next] = launch.packet.privateBytes;
  next = descriptor.resources2 >> 1 & 31;
  for (unsigned axis = 0; axis < 3; ++axis)
    if (descriptor.resources2 >> (7 + axis) & 1)
      scalars[next++] = group.id[axis];
  next += descriptor.resources2 >> 10 & 1;
  // Each wave has a segment of its own, so its offset into that is zero.
  if (descriptor.resources2 & 1)
    scalars[next] = 0;

  unsigned items = group.size[0] * group.size[1] * group.size[2];
  unsigned lanes = std::min(items - index * waveSize, waveSize);
  setPair(Exec, ~LaneMask{0} >> (waveSize - lanes));
  growVectors(FirstVector + 3);
  unsigned axes = std::min((descriptor.resources2 >> 11 & 3) + 1, 3U);
  for (unsigned lane = 0; lane < lanes; ++lane) {
    std::array<uint32_t, 3> item = itemOf(lane);
    vector(FirstVector, lane) = item[0];
    for (unsigned axis = 1; axis < axes; ++axis) {
      if (launch.device.processor.isCdna2)
        vector(FirstVector, lane) |= item[axis] << 10 * axis;
      else
        vector(FirstVector + axis, lane) = item[axis];
    }
  }
}

unsigned Wave::run(unsigned budget) {
  if (vectors.empty())
    start();
  state = Running;
  const Launch &launch = dispatch.launch;
  unsigned executed = 0;
  uint64_t address = pc;
  try {
    while (executed < budget && state == Running) {
      const Instruction *instruction = launch.code->instructionAt(pc);
      if (!instruction)
        throw Fault(FaultKind::InvalidCall, 0,
                    concat("jump to ", hex(pc), ", which is not code"));
      address = std::exchange(pc, pc + instruction->size);
      ++executed;
      ++launch.counters.warpInstructions;
      ++launch.device.nanoseconds;
      if (!instruction->execute)
        throw Fault(FaultKind::IllegalInstruction,
                    std::countr_zero(exec()) % waveSize, "unknown instruction");
      if (instruction->registerEnd > FirstVector + vectors.size())
        growVectors(instruction->registerEnd);
      if (!loads.empty())
        checkLoads(*instruction);
      instruction->execute(*this, *instruction);
    }
  } catch (const Fault &fault) {
    throw Fault(fault.kind, fault.lane, describe(fault, address));
  }
  if (state == Ended) {
    releaseScratch();
    vectors = decltype(vectors)();
  }
  return executed;
}

void Wave::issue(Unit unit, const Instruction &instruction) {
  ++issued[unit];
  if (instruction.destinations != 0) {
    const Operand &target = instruction.operands[0];
    loads.push_back({issued[unit], target.first, target.count, unit});
  }
  // The counters are small, and a wave stalls rather than overflow them.
  wait(63, 15);
}

void Wave::wait(unsigned vectorOperations, unsigned otherOperations) {
  std::erase_if(loads, [&](const Load &load) {
    if (load.unit == ScalarMemory)
      return otherOperations == 0;
    return issued[load.unit] - load.serial >=
           (load.unit == VectorMemory ? vectorOperations : otherOperations);
  });
}

void Wave::checkLoads(const Instruction &instruction) const {
  for (size_t i = instruction.destinations; i < instruction.operands.size();
       ++i) {
    const Operand &source = instruction.operands[i];
    for (const Load &load : loads)
      if (source.count != 0 && source.first < load.first + load.count &&
          load.first < source.first + source.count)
        throw Fault(FaultKind::IllegalInstruction,
                    std::countr_zero(exec()) % waveSize,
                    "a loaded value is used before its s_waitcnt");
  }
}

std::string Wave::describe(const Fault &fault, uint64_t address) const {
  auto triple = [](const std::array<uint32_t, 3> &values) {
    return concat("(", values[0], ",", values[1], ",", values[2], ")");
  };
  CodeObject &code = *dispatch.launch.code;
  uint64_t entry = dispatch.launch.packet.kernelObject +
                   dispatch.launch.descriptor.entryOffset;
  std::string kernel = code.describe(entry);
  std::string text = concat(
      fault.what(), "\n  kernel ", kernel.substr(0, kernel.rfind('+')),
      ", block ", triple(group.id), ", thread ", triple(itemOf(fault.lane)));
  if (const Instruction *instruction = code.instructionAt(address))
    text +=
        concat("\n  at '", instruction->text, "', in ", code.describe(address));
  return text;
}

} // namespace gpusim::gcn
