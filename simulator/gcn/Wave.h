// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/AddressSpace.h"
#include "core/Fault.h"
#include "gcn/Instruction.h"
#include "gcn/Processor.h"

#include <cstring>
#include <vector>

namespace gpusim::gcn {

class Dispatch;
struct Workgroup;

/// A wave's private segment, which is interleaved by lane in words. It has room
/// for 64 lanes in any case.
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
  /// Scalar ones do not, so only waiting for all of them counts. Only RDNA
  /// counts vector stores apart.
  enum Unit : uint8_t { VectorMemory, VectorStores, GroupMemory, ScalarMemory };

  Wave(Dispatch &dispatch, Workgroup &group, unsigned index);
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
  /// A mask takes one register or two, as the wave has 32 lanes or 64.
  LaneMask mask(unsigned first) const { return pair(first) & everyLane; }
  void setMask(unsigned first, LaneMask value) {
    if (lanes == maxLanes)
      setPair(first, value);
    else
      scalars[first] = value;
  }
  LaneMask exec() const { return mask(Exec); }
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
  void wait(Outstanding left);
  /// The next vector memory operation has stores for a wait to finish.
  void expectStores();
  /// Once a wait covers the next one, `scope` sees all that the group stored.
  void expectWriteBack(Scope scope);

  /// A read that bypasses the cache. Repeating one looks like waiting.
  void noteCoherentRead(uint64_t address, bool ofHost);
  void notePoll(bool ofHost);

  /// Runs an instruction whose registers were not known when it was decoded.
  void executeCarefully(const Instruction &instruction);
  /// Makes M0 add to the register numbers of moves.
  void setIndexing(bool enabled);

  Dispatch &dispatch;
  Workgroup &group;
  const Processor &processor;
  const unsigned index;
  const unsigned lanes;
  const LaneMask everyLane;
  State state = Running;
  /// The address of the next instruction.
  uint64_t pc = 0;
  /// Of the calls in progress. Only the report of a fault reads them.
  std::vector<uint64_t> returnAddresses;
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
  void preloadArguments(unsigned first);
  void end();
  void makeRoom(RegisterCounts needed);
  void checkLoads(const Instruction &instruction) const;
  bool covers(Outstanding left, Unit unit, uint64_t serial) const;
  void finishStores(Outstanding left);
  Unit storeUnit() const {
    return processor.isRdna() ? VectorStores : VectorMemory;
  }
  std::array<uint32_t, 3> itemOf(unsigned lane) const;

  /// These grow as they are used, within what the kernel declares.
  std::vector<Row> vectors;
  /// An instruction that needs more than this takes the careful path.
  RegisterCounts room;
  /// So does one whose digest meets this one, of the pending loads.
  uint64_t pendingDigest = 0;
  std::vector<Load> loads;
  std::array<uint64_t, 4> issued{};
  /// The serials of the first store and of the latest write-back that no wait
  /// has covered, or zero.
  uint64_t firstStore = 0;
  uint64_t latestWriteBack = 0;
  Scope writeBackScope = Scope::Warp;
  /// Of the instruction that ran last.
  uint64_t lastAddress = 0;
  std::array<uint64_t, 4> recentReads{};
  bool indexes = false;
};

} // namespace gpusim::gcn
