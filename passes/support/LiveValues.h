// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Which values a function still needs after a call returns.
#pragma once

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Instructions.h"

#include <vector>

namespace warpstack {

using LiveValues =
    llvm::MapVector<llvm::BasicBlock *, std::vector<llvm::Instruction *>>;

/// Fills in, for each block that is a key of `live`, the instructions whose
/// values are live on entry to it, in the function's order. Allocas are left
/// out.
void findLiveValues(llvm::Function &function, LiveValues &live);

/// Recomputes each address at a constant offset from `base` where it is used,
/// so that only `base` stays live.
void recomputeAddressesAtUses(llvm::Value &base);

/// An alloca for `promoteVariables`.
llvm::AllocaInst *addVariable(llvm::Function &function, llvm::Type *type,
                              const llvm::Twine &name = "");

/// Turns each alloca that is only loaded and stored back into values.
void promoteVariables(llvm::Function &function);

/// Gives each use its own copy of the instruction, just before it.
void repeatAtUses(llvm::Instruction &value);

} // namespace warpstack
