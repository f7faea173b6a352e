// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// When OpenMP's optimizer turns a kernel to SPMD mode, every thread runs its
// sequential part, and each store there gets a guard:
//
//   thread = threadInBlock(); if (thread == 0) store; barrier(thread);
//
// Nothing makes the first thread wait until the others have read the old value.
// So a barrier goes before each guard too. And on AMD, a function may be marked
// as never asking for its thread, and so not be told.
#include "passes/support/Trace.h"
#include "passes/workarounds/OpenMpOptimizer.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-guarded-stores"
STATISTIC(NumGuards, "Guards that got a barrier before them");

namespace warpstack {
namespace {

constexpr unsigned ThreadArgument = 1;

/// Null unless the barrier ends a guard.
CallInst *startOfGuard(CallInst &barrier) {
  auto *start = dyn_cast<CallInst>(barrier.getArgOperand(ThreadArgument));
  return start && start->getCalledOperand()->getName() ==
                      "__kmpc_get_hardware_thread_id_in_block"
             ? start
             : nullptr;
}

} // namespace

void awaitReadersAtGuards(Module &module) {
  Function *routine = module.getFunction("__kmpc_barrier_simple_spmd");
  if (!routine)
    return;
  SmallPtrSet<CallInst *, 8> starts;
  for (User *user : to_vector(routine->users())) {
    auto *barrier = dyn_cast<CallInst>(user);
    CallInst *start = barrier ? startOfGuard(*barrier) : nullptr;
    if (!start)
      continue;
    // The runtime ignores the argument. Without it, no guard is found twice.
    barrier->setArgOperand(ThreadArgument,
                           Constant::getNullValue(start->getType()));
    if (starts.insert(start).second) {
      WARPSTACK_TRACE(NumGuards, start->getFunction()->getName());
      IRBuilder<>(start).Insert(barrier->clone());
    }
  }
  if (!starts.empty())
    for (Function &function : module)
      function.removeFnAttr("amdgpu-no-workitem-id-x");
}

} // namespace warpstack
