// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMP's optimizer turns an allocation into a local, and leaves the mark
// `tail` on the calls that get its address. Later passes take those calls not
// to touch it. And a local that comes from `malloc` has no alignment.
#include "passes/support/Trace.h"
#include "passes/workarounds/OpenMpOptimizer.h"
#include "passes/workarounds/OpenMpRuntime.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-moved-allocations"
STATISTIC(NumMended, "Functions with a local that may have been an allocation");

namespace warpstack {
namespace {

constexpr uint64_t MallocAlignment = 16;

/// Only `__builtin_alloca` looks the same, and the cure does that no harm.
bool mayBeMovedAllocation(const AllocaInst &local) {
  return local.getAllocatedType()->isIntegerTy(8) &&
         local.getArraySize()->getType()->isIntegerTy(64);
}

} // namespace

void mendMovedAllocations(Function &function) {
  bool hasAny = false;
  for (Instruction &instruction : instructions(function))
    if (auto *local = dyn_cast<AllocaInst>(&instruction);
        local && mayBeMovedAllocation(*local)) {
      hasAny = true;
      if (local->getAlign() == 1)
        local->setAlignment(Align(MallocAlignment));
    }
  if (!hasAny)
    return;
  WARPSTACK_TRACE(NumMended, function.getName());
  letCalleesUseLocals(function);
}

} // namespace warpstack
