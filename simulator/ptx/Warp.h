// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A warp is a set of paths: lanes that are at the same instruction of the same
// call. One path runs at a time, and paths merge when they meet.
//
// The deepest call runs first, and within a call the lowest rank, so lanes
// reconverge as early as they can. A path that seems to be waiting for another
// gives way for a while, which provides independent forward progress.
#pragma once

#include "core/Fault.h"
#include "ptx/Code.h"
#include "ptx/LocalMemory.h"

#include <memory>
#include <optional>

namespace gpusim::ptx {

class Block;
class Grid;

/// A call that some lanes made together.
struct Frame {
  const Function *function;
  const Code *code;
  std::shared_ptr<Frame> caller;
  /// The call instruction, in the caller.
  const Instruction *call;
  /// Frames of different lanes may share rows, since each lane has a column.
  uint32_t firstRow;
  uint32_t depth;
  /// The hardware stack of this frame and its callers, without alloca.
  uint64_t stackBytes;
  /// How far these frames move the stack pointer. That is more than they take
  /// of the hardware stack if ptxas did without some of their local memory.
  uint64_t span;
  /// The part of `span` that has moved the pointer so far. Frames without local
  /// memory leave that to their callees. Any more in use comes from alloca.
  uint64_t pushed;
  /// Some function is on the stack twice.
  bool recursive;
};

struct Path {
  enum Wait : uint8_t { None, ForLanes, ForBarrier };

  std::shared_ptr<Frame> frame;
  const Instruction *next = nullptr;
  LaneMask lanes = 0;
  Wait wait = None;
  /// The member mask, or the number of the barrier.
  uint32_t awaited = 0;

  bool canRun() const { return lanes != 0 && wait == None; }
  /// The instruction that a waiting path is in.
  const Instruction &last() const { return next[-1]; }
  const Instruction &position() const { return wait == None ? *next : last(); }
};

class Warp {
public:
  Warp(Block &block, unsigned index);

  /// Executes about `budget` instructions and returns how many. Throws Fault.
  uint64_t run(unsigned budget);
  bool canRun() const;
  /// In its last turn, the warp seemed to be waiting.
  bool hasPolled() const { return polled; }
  LaneMask liveLanes() const { return live; }
  [[noreturn]] void failInDeadlock(std::string_view reason) const;

  Value &value(Operand operand) {
    return bases[operand.isConstant][operand.index];
  }
  Value &value(const Instruction &instruction, unsigned operand) {
    return value(instruction.operands[operand]);
  }
  const Row &read(const Instruction &instruction, unsigned operand) {
    return value(instruction, operand).read(rowPool);
  }
  /// The row in which to set `lanes`. Read the instruction's sources first.
  Row &write(Value &target, LaneMask lanes) {
    return lanes == live ? target.overwrite(rowPool) : target.modify(rowPool);
  }
  Row &write(const Instruction &instruction, unsigned operand, LaneMask lanes) {
    return write(value(instruction, operand), lanes);
  }
  void assign(Value &target, LaneMask lanes, uint64_t scalar) {
    if (lanes == live)
      target.setAll(scalar);
    else
      assignSome(target, lanes, scalar);
  }
  void assign(const Instruction &instruction, unsigned operand, LaneMask lanes,
              uint64_t scalar) {
    assign(value(instruction, operand), lanes, scalar);
  }
  void copy(Value &target, Value &source, LaneMask lanes);
  /// The lanes whose value is true.
  LaneMask truth(Operand operand);
  const Frame &frame() const { return *current.frame; }

  // Each of these applies to some of the running lanes. The rest continue with
  // the next instruction.
  void jump(LaneMask lanes, const Instruction *target);
  void call(LaneMask lanes, const Instruction &call, const Function &callee);
  void leaveFunction(LaneMask lanes);
  void exit(LaneMask lanes);
  /// Waits for `members` to reach an instruction with the same `inner` handler.
  /// Then gathers each lane's first source in the grid's exchange, and runs it.
  void meetLanes(LaneMask lanes, LaneMask members);
  /// The instruction's sources are the barrier, the threads and a predicate.
  void meetBarrier(LaneMask lanes, unsigned barrier);

  /// Passes the tally to the `inner` handler of a bar.red, in the exchange.
  void leaveBarrier(unsigned voters, unsigned votes);

  /// Checks the hardware stack of a lane that is about to take `extra` bytes.
  void checkStack(const Frame &frame, unsigned lane, uint64_t extra,
                  bool isDynamic);

  /// A strong read, or an atomic operation that changed nothing.
  void notePoll(const Instruction &instruction, uint64_t address, bool ofHost);
  /// A strong write, which another path may be waiting for.
  void noteSignal();
  /// Lets other warps, and soon other paths, run.
  void giveWay();

  uint64_t localBase(unsigned lane) const;
  /// The device's time, in nanoseconds.
  uint64_t now() const;

  Block &block;
  Grid &grid;
  const unsigned index;
  LocalMemory local;
  /// Present in the weak-memory mode.
  std::optional<StoreBuffer> stores;

private:
  void assignSome(Value &target, LaneMask lanes, uint64_t scalar);
  void start();
  void runPath();
  bool choosePath();
  void favourAnotherPath();
  void bind(const Frame &frame);
  Path &split(LaneMask lanes);
  std::shared_ptr<Frame> enter(const Function &function, LaneMask lanes,
                               const Instruction *call);
  void callSystem(LaneMask lanes, const CallSite &site, const Function &callee);
  void resolveWaits();
  void resolveMeeting(const Path &waiter);
  void resolveBarrier(const Path &waiter);
  template <typename Visitor>
  void forEachPath(Visitor visit);
  const Path &anyPath() const;
  std::string describe(const Fault &fault, const Frame *frame,
                       const Instruction *instruction) const;

  RowPool &rowPool;
  std::array<Value *, 2> bases{};
  Path current;
  std::vector<Path> parked;
  std::vector<Value> registers;
  LaneMask live;
  bool started = false;
  bool atBarrier = false;

  /// The paths have changed, or the turn is over.
  bool interrupted = false;
  bool polled = false;
  int remaining = 0;
  uint64_t executed = 0;

  /// Instructions until the running path must give way to another.
  int patience;
  /// Lanes that run out of order, while another path gives way.
  LaneMask favoured = 0;
  /// Lanes that have polled since they last signalled.
  LaneMask pollers = 0;
  std::array<uint64_t, 4> recentPolls{};
};

} // namespace gpusim::ptx
