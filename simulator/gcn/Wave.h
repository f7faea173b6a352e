// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/Fault.h"
#include "gcn/Instruction.h"

#include <bit>

namespace gpusim::gcn {

class Dispatch;
struct Workgroup;

/// How an instruction reads or writes an operand.
struct Format {
  /// 1 stands for a lane's bit of a scalar mask.
  uint8_t bits;
  bool isFloat = false;
  bool isSigned = false;
};

using Row = std::array<uint64_t, waveSize>;

template <typename Visitor>
void forEachLane(LaneMask lanes, Visitor visit) {
  for (; lanes != 0; lanes &= lanes - 1)
    visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

class Wave {
public:
  enum State { Running, Polling, AtBarrier, Ended };
  /// The kinds of memory operation that complete in order among themselves.
  /// Scalar ones do not, so only waiting for all of them counts.
  enum Unit : uint8_t { VectorMemory, GroupMemory, ScalarMemory };

  Wave(Dispatch &dispatch, Workgroup &group, unsigned index)
      : dispatch(dispatch), group(group), index(index) {}
  Wave(const Wave &) = delete;
  ~Wave() { releaseScratch(); }

  /// Executes up to `budget` instructions and returns how many. Throws Fault.
  unsigned run(unsigned budget);

  uint64_t pair(unsigned first) const {
    return scalars[first] | uint64_t{scalars[first + 1]} << 32;
  }
  void setPair(unsigned first, uint64_t value) {
    scalars[first] = value;
    scalars[first + 1] = value >> 32;
  }
  LaneMask exec() const { return pair(Exec); }
  uint32_t &vector(unsigned number, unsigned lane) {
    return vectors[number - FirstVector][lane];
  }

  /// A scalar register or a constant, without its modifiers.
  uint64_t readScalar(const Operand &operand, Format format) const;
  void writeScalar(const Operand &operand, uint64_t value);
  /// One lane of any operand, as wide as it is, without its modifiers.
  uint64_t readLane(const Operand &operand, unsigned lane);

  /// The lanes that execute a vector instruction.
  LaneMask lanesOf(const Instruction &instruction) const;
  void fetch(const Instruction &instruction, unsigned operand, Format format,
             LaneMask lanes, Row &values);
  void commit(const Instruction &instruction, unsigned operand, Format format,
              LaneMask lanes, const Row &values);

  /// Notes a memory operation. Its destination, if it has one, may not be read
  /// until s_waitcnt has covered it.
  void issue(Unit unit, const Instruction &instruction);
  void wait(unsigned vectorOperations, unsigned otherOperations);

  Dispatch &dispatch;
  Workgroup &group;
  const unsigned index;
  State state = Running;
  /// The address of the next instruction.
  uint64_t pc = 0;
  std::array<uint32_t, FirstVector> scalars{};
  /// The wave's private segment.
  uint64_t scratchBase = 0;
  uint64_t scratchBytes = 0;

private:
  struct Load {
    uint64_t serial;
    uint16_t first;
    uint16_t count;
    Unit unit;
  };

  void start();
  void allocateScratch();
  void releaseScratch();
  void growVectors(unsigned end);
  void checkLoads(const Instruction &instruction) const;
  std::array<uint32_t, 3> itemOf(unsigned lane) const;
  std::string describe(const Fault &fault, uint64_t address) const;

  std::vector<std::array<uint32_t, waveSize>> vectors;
  std::array<uint64_t, 3> issued{};
  std::vector<Load> loads;
};

} // namespace gpusim::gcn
