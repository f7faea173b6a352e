// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The first half of turning recursion into a loop: one function that holds the
// bodies of all the members of a cycle, with the calls between them still
// there.
#pragma once

#include "passes/recursion/RecursionLoop.h"

namespace warpstack {

struct MergedMember {
  const LoopMember *source;
  /// Stands for the member in the calls that are still to become jumps.
  llvm::Function *placeholder;
  /// Runs the body, with the arguments that are in `arguments`.
  llvm::BasicBlock *enter;
  /// A variable for each parameter, or null where every activation has the
  /// same value.
  std::vector<llvm::AllocaInst *> arguments;
  /// The activation's own stack, loaded in `enter`.
  llvm::Instruction *stackPointer;
  llvm::Instruction *limit;
  /// Leads to `enter` from outside the cycle, but leaves the stack's variables
  /// unset. Null if nothing does.
  llvm::BasicBlock *start;
  /// Where the body ends, with the value in `result` and the stack pointer that
  /// it was called with in MergedCycle::returnedFrom. Ends in `unreachable`.
  llvm::BasicBlock *returned;
  llvm::AllocaInst *result;
  /// Returns to the caller outside the cycle. Null if there is none.
  llvm::BasicBlock *exit;
};

struct MergedCycle {
  llvm::Function *function;
  /// As the caller outside the cycle passed it.
  Stack stack;
  llvm::AllocaInst *returnedFrom;
  /// The limit that the running activation was entered with.
  llvm::AllocaInst *limit;
  std::vector<MergedMember> members;
};

/// Callers outside the cycle call the merged function from then on, and the
/// members are erased. Nothing may call a member except directly.
MergedCycle mergeCycle(llvm::ArrayRef<LoopMember> members,
                       EntrySupport &support);

} // namespace warpstack
