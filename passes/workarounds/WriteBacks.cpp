// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// On CDNA a release writes the L2 cache back, and must wait for that. The back
// end drops the wait unless a load or store is outstanding too, so a flag can
// arrive before its data. It keeps a wait that the program asks for:
//
//   store(flag, 1, release);   becomes   fence(release);
//                                        s_waitcnt(0);
//                                        store(flag, 1, relaxed);
#include "passes/support/Atomics.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/Passes.h"
#include "passes/workarounds/Processor.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

#define DEBUG_TYPE "warpstack-write-backs"
STATISTIC(NumAwaited, "Releases that were given a wait");

namespace warpstack {
namespace {

/// The scopes at which a release writes back. The system's has no name.
SmallVector<SyncScope::ID> writingScopes(const Module &module) {
  StringRef processor = processorOf(module);
  bool hasSeveralCaches = processor.starts_with("gfx94") ||
                          processor.starts_with("gfx95") ||
                          processor == "gfx9-4-generic";
  SmallVector<SyncScope::ID> scopes;
  auto add = [&](std::initializer_list<StringRef> names) {
    for (StringRef name : names)
      scopes.push_back(module.getContext().getOrInsertSyncScopeID(name));
  };
  if (hasSeveralCaches || processor == "gfx90a")
    add({"", "one-as"});
  if (hasSeveralCaches)
    add({"agent", "agent-one-as"});
  return scopes;
}

/// Leaves only the acquire, so that the cache is not written back twice. On
/// this target, sequential consistency adds nothing to these operations.
void dropRelease(Instruction &instruction) {
  if (isAcquireOrStronger(orderingOf(instruction)) &&
      !isa<StoreInst>(instruction))
    setOrdering(instruction, AtomicOrdering::Acquire);
  else if (isa<FenceInst>(instruction))
    instruction.eraseFromParent();
  else
    setOrdering(instruction, AtomicOrdering::Monotonic);
}

bool isAwaited(const Instruction &release) {
  return isa<FenceInst>(release) &&
         orderingOf(release) == AtomicOrdering::Release &&
         match(release.getNextNode(),
               m_Intrinsic<Intrinsic::amdgcn_s_waitcnt>(m_Zero()));
}

} // namespace

void awaitWriteBacks(Module &module) {
  SmallVector<SyncScope::ID> scopes = writingScopes(module);
  for (Function &function : module) {
    for (Instruction &instruction :
         make_early_inc_range(instructions(function))) {
      if (!isReleaseOrStronger(orderingOf(instruction)) ||
          isa<LoadInst>(instruction) ||
          !is_contained(scopes, *getAtomicSyncScopeID(&instruction)) ||
          isAwaited(instruction))
        continue;
      WARPSTACK_TRACE(NumAwaited, function.getName() << ":" << instruction);
      IRBuilder<> builder(&instruction);
      builder
          .CreateFence(AtomicOrdering::Release,
                       *getAtomicSyncScopeID(&instruction))
          ->copyMetadata(instruction, {LLVMContext::MD_mmra});
      builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::amdgcn_s_waitcnt,
                              {builder.getInt32(0)});
      dropRelease(instruction);
    }
  }
}

} // namespace warpstack
