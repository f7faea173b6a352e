// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The check for room on a stack, and what follows when it fails.
#pragma once

#include "passes/entries/EntrySupport.h"

namespace warpstack {

/// In each of these the builder must be before an instruction, and stays there.
struct Checks {
  EntrySupport &support;
  /// Otherwise a check that fails reports an overflow.
  bool grows;
  /// Callees may look the stack up, so a segment that is left must seem full.
  bool publishes;

  /// The same stack if `bytes` fit it, and otherwise the next segment.
  /// `isLookedUp` does the work of `follow` too, at no cost if they fit.
  Stack makeRoom(llvm::IRBuilderBase &builder, const Stack &stack,
                 llvm::Value *bytes, llvm::StringRef site,
                 bool isLookedUp = false) const;
  /// The same, for a callee's frame.
  Stack makeRoomForCall(llvm::IRBuilderBase &builder, const Stack &stack,
                        uint64_t bytes, llvm::StringRef site) const;
  /// From a stack that was looked up to the segment that the thread is in.
  Stack follow(llvm::IRBuilderBase &builder, const Stack &stack) const;

  // The parts of makeRoom.

  /// Runs `emit` with the builder in a block that is seldom reached, and
  /// returns that block's end.
  static llvm::Instruction *emitIfRarely(llvm::IRBuilderBase &builder,
                                         llvm::Value *condition,
                                         const llvm::Twine &name,
                                         llvm::function_ref<void()> emit,
                                         bool ends = false);
  /// For a stack that cannot grow.
  static void requireRoom(llvm::IRBuilderBase &builder, const Stack &stack,
                          llvm::Value *bytes, llvm::Value *site,
                          EntrySupport &support);
  static llvm::Value *lacksRoom(llvm::IRBuilderBase &builder,
                                const Stack &stack, llvm::Value *bytes);
  Stack cross(llvm::IRBuilderBase &builder, const Stack &stack,
              llvm::Value *bytes, llvm::StringRef site) const;
};

} // namespace warpstack
