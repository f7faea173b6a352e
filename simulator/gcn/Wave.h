// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/AddressSpace.h"
#include "core/Fault.h"
#include "gcn/Instruction.h"

#include <cstring>
#include <vector>

namespace gpusim::gcn {

class Dispatch;
struct Workgroup;

/// A wave's private segment, which is interleaved by lane in words.
struct Scratch {
  Allocation *memory = nullptr;
  uint64_t base = 0;
  uint64_t size = 0;
  /// The wave has written nothing from here on.
  uint64_t written = 0;
};

class Wave {
public:
  /// Any state but the first ends a turn.
  enum State { Running, Paused, Polling, AtBarrier, Ended };
  /// The kinds of memory operation that complete in order among themselves.
  /// Scalar ones do not, so only waiting for all of them counts.
  enum Unit : uint8_t { VectorMemory, GroupMemory, ScalarMemory };

  Wave(Dispatch &dispatch, Workgroup &group, unsigned index)
      : dispatch(dispatch), group(group), index(index) {}
  Wave(const Wave &) = delete;

  /// Executes up to `budget` instructions and returns how many. Throws Fault.
  unsigned run(unsigned budget);
  /// Adds the kernel, the thread and the instruction to a fault's message.
  Fault locate(const Fault &fault) const;
  /// Refuses the running instruction.
  [[noreturn]] void refuse(const std::string &reason) const;

  uint64_t pair(unsigned first) const {
    return scalars[first] | uint64_t{scalars[first + 1]} << 32;
  }
  void setPair(unsigned first, uint64_t value) {
    std::memcpy(&scalars[first], &value, sizeof value);
  }
  LaneMask exec() const { return pair(Exec); }
  Row &row(unsigned number) { return vectors[number - FirstVector]; }

  // A scalar register or a constant, without its modifiers.
  uint32_t word(const Operand &operand) const {
    return scalars[operand.first] | static_cast<uint32_t>(operand.bits);
  }
  uint64_t pair(const Operand &operand) const {
    return pair(operand.first) | operand.bits;
  }
  /// 32 bits of any operand.
  uint32_t word(const Operand &operand, unsigned lane) {
    return operand.kind == Operand::Vector ? row(operand.first)[lane]
                                           : word(operand);
  }

  /// Notes a memory operation. Its destination, if it has one, may not be used
  /// until s_waitcnt has covered it.
  void issue(Unit unit, const Instruction &instruction);
  void wait(unsigned vectorOperations, unsigned otherOperations);
  /// The next vector memory operation leaves something for a wait to complete:
  /// stores, and with `ofLevelTwo` also those that the L2 cache holds.
  void expectWriteBack(bool ofLevelTwo);

  /// A read that bypasses the cache. Repeating one looks like waiting.
  void noteCoherentRead(uint64_t address, bool ofHost);
  void notePoll(bool ofHost);

  /// Makes M0 add to the register numbers of moves.
  void setIndexing(bool enabled);

  Dispatch &dispatch;
  Workgroup &group;
  const unsigned index;
  State state = Running;
  /// The address of the next instruction.
  uint64_t pc = 0;
  std::array<uint32_t, FirstVector> scalars{};
  /// The MODE register.
  uint32_t mode = 0;
  Scratch scratch;

private:
  struct Load {
    uint64_t serial;
    uint16_t first;
    uint16_t count;
    Unit unit;
  };

  void start();
  void startScalars();
  void startVectors();
  void end();
  void executeCarefully(const Instruction &instruction);
  void makeRoom(RegisterCounts needed);
  void checkLoads(const Instruction &instruction) const;
  std::array<uint32_t, 3> itemOf(unsigned lane) const;

  /// These grow as they are used, within what the kernel declares.
  std::vector<Row> vectors;
  /// An instruction that needs more than this takes the careful path.
  RegisterCounts room;
  /// So does one whose digest meets this one, of the pending loads.
  uint64_t pendingDigest = 0;
  std::vector<Load> loads;
  std::array<uint64_t, 3> issued{};
  /// The serial of the first vector memory operation that has something to
  /// write back, and of the latest that does so for the L2 cache; or zero.
  std::array<uint64_t, 2> writeBacks{};
  /// Of the instruction that ran last.
  uint64_t lastAddress = 0;
  std::array<uint64_t, 4> recentReads{};
  bool indexes = false;
};

} // namespace gpusim::gcn
