// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Decides which of a function's locals move to the soft stack.
//
// The hardware interleaves local memory by lane and a slice of the soft stack
// is contiguous, so only what must move does.
#pragma once

#include "llvm/IR/Instructions.h"

#include <vector>

namespace warpstack {

enum class MoveReason { DynamicSize, SharedWithTeam, LargeFrame, Recursion };

struct MovedLocal {
  /// An alloca or a scoped allocation.
  llvm::Instruction *allocation;
  MoveReason reason;
  /// Set if the local gets a place in the fixed frame. The others are pushed.
  std::optional<uint64_t> fixedBytes;
  llvm::Align alignment;
};

struct FrameSurvey {
  std::vector<MovedLocal> moved;
  /// The locals that stay on the hardware stack.
  uint64_t hardwareBytes = 0;
  bool hasErrors = false;
};

/// Changes nothing. Reports what cannot be moved.
FrameSurvey surveyFrame(llvm::Function &function, bool isRecursive);

/// Says what moves and why, once for each local however often it is surveyed.
void remarkOnMove(const MovedLocal &local);

} // namespace warpstack
