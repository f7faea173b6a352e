// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// NVPTX's back end drops the order of an atomic update, and LLVM 19's cannot
// select a fence, or a load or store with an order. It does know membar:
//
//   exchange(lock, 1, acquire);   becomes   exchange(lock, 1, relaxed);
//                                           membar;
#include "passes/frames/Prepare.h"
#include "passes/support/Atomics.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/Passes.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-atomic-orders"
STATISTIC(NumFenced, "Atomic operations whose order became barriers");

namespace warpstack {
namespace {

/// Clang gives the strongest order to CUDA's atomics, which promise none.
/// OpenMP's runtime has its own fences.
bool asksForNoOrder(const Function &function) {
  static const Regex cudaAtomic("^(_ZL[0-9]+)?__[a-z]+Atomic[A-Z]");
  return cudaAtomic.match(function.getName()) || isOpenMpRuntime(function) ||
         (function.getName().starts_with("omp_") &&
          !function.hasExternalLinkage());
}

Intrinsic::ID barrierFor(const Instruction &atomic) {
  LLVMContext &context = atomic.getContext();
  SyncScope::ID scope = *getAtomicSyncScopeID(&atomic);
  if (scope == SyncScope::SingleThread ||
      scope == context.getOrInsertSyncScopeID("block"))
    return Intrinsic::nvvm_membar_cta;
  return scope == context.getOrInsertSyncScopeID("device")
             ? Intrinsic::nvvm_membar_gl
             : Intrinsic::nvvm_membar_sys;
}

void orderWithBarriers(Instruction &atomic) {
  WARPSTACK_TRACE(NumFenced, atomic.getFunction()->getName() << ":" << atomic);
  auto addBarrier = [barrier = barrierFor(atomic)](Instruction *before) {
    IRBuilder<> builder(before);
    builder.CreateIntrinsic(builder.getVoidTy(), barrier, {});
  };
  if (isa<FenceInst>(atomic)) {
    addBarrier(&atomic);
    atomic.eraseFromParent();
    return;
  }
  if (isReleaseOrStronger(orderingOf(atomic)))
    addBarrier(&atomic);
  if (isAcquireOrStronger(orderingOf(atomic)) && !isa<StoreInst>(atomic))
    addBarrier(atomic.getNextNode());
  setOrdering(atomic, AtomicOrdering::Monotonic);
}

/// By the link, CUDA's atomics have been inlined and cannot be told apart.
template <typename... Kinds>
void orderAll(Module &module, Scope scope) {
  if (scope == Scope::LinkedProgram)
    return;
  for (Function &function : module)
    for (Instruction &instruction :
         make_early_inc_range(instructions(function)))
      if (isa<Kinds...>(instruction) &&
          isStrongerThanMonotonic(orderingOf(instruction)) &&
          !asksForNoOrder(function))
        orderWithBarriers(instruction);
}

} // namespace

void orderAtomicUpdates(Module &module, const Target &, Scope scope) {
  orderAll<AtomicRMWInst, AtomicCmpXchgInst>(module, scope);
}

void replaceFences(Module &module, const Target &, Scope scope) {
  orderAll<FenceInst, LoadInst, StoreInst>(module, scope);
}

} // namespace warpstack
