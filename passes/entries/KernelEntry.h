// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The code that a kernel runs before and after its body.
#pragma once

#include "passes/entries/EntrySupport.h"
#include "passes/entries/SharedParts.h"
#include "passes/frames/StackNeeds.h"

namespace warpstack {

/// Whether the kernel takes the appended arguments.
inline bool needsEntry(const Reach &reach) {
  return reach.usesStack || reach.meetsGuard || reach.usesFiles ||
         reach.usesHeap;
}

/// Whether anything that it calls looks for its stack or the launch block.
inline bool needsBlockContext(const Reach &reach) {
  return reach.looksUpStack || reach.meetsGuard || reach.usesFiles ||
         reach.usesHeap || (reach.endsThread && reach.isUnbounded);
}

/// Whether a kernel's check is part of its entry.
inline bool checksInEntry(const StackNeed &need) {
  return need.checkedBytes && !need.grows;
}

/// What the entry keeps for each thread, beside its stack.
uint32_t recordBytes(const Reach &reach);

/// Replaces the kernel with its like, of which the back end has cached nothing.
void renewKernel(llvm::Function &kernel);

/// Replaces the kernel with one of the same name that takes the appended
/// arguments, or reports why it cannot and returns null.
llvm::Function *appendEntryArguments(llvm::Function &kernel);

/// Emits the entry at the builder, in the prologue, and the exit before each
/// return. Returns the thread's empty stack.
Stack emitEntry(llvm::IRBuilderBase &builder, const StackNeed &need,
                SharedParts &parts, EntrySupport &support);

/// Gives the thread's segments back before each instruction that ends it.
void releaseBeforeExits(llvm::Function &function, const Target &target,
                        EntrySupport &support);

/// Constructors and destructors run from a kernel that the back end writes
/// later. Each that needs a stack gets a static one, for its single thread.
void giveStacksToConstructors(
    llvm::Module &module,
    llvm::function_ref<const Reach *(const llvm::Function &)> reachOf,
    EntrySupport &support);

} // namespace warpstack
