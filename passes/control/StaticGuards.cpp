// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/control/StaticGuards.h"

#include "passes/support/Trace.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-static-guards"
STATISTIC(NumGuards, "Guards of static objects");

namespace warpstack {
namespace {

/// The library takes a generic pointer, which on AMD Clang does not pass.
CallInst *callWithGuard(IRBuilderBase &builder, StringRef name,
                        CallInst &model) {
  return builder.CreateCall(
      model.getModule()->getOrInsertFunction(name, model.getType(),
                                             builder.getPtrTy()),
      builder.CreateAddrSpaceCast(model.getArgOperand(0), builder.getPtrTy()));
}

void replace(CallInst &call, StringRef name) {
  IRBuilder<> builder(&call);
  call.replaceAllUsesWith(callWithGuard(builder, name, call));
  call.eraseFromParent();
}

std::vector<CallInst *> callsOf(Module &module, StringRef name) {
  std::vector<CallInst *> calls;
  if (Function *callee = module.getFunction(name);
      callee && callee->isDeclaration() && callee->arg_size() == 1)
    for (User *user : callee->users())
      if (auto *call = dyn_cast<CallInst>(user);
          call && call->getCalledFunction() == callee)
        calls.push_back(call);
  return calls;
}

/// Clang tests the guard first, with a load that LLVM 19 cannot make for NVPTX.
void replaceFirstTest(CallInst &acquire) {
  BasicBlock *before = acquire.getParent()->getSinglePredecessor();
  if (!before)
    return;
  for (Instruction &instruction : make_early_inc_range(*before)) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load || !load->isAtomic() ||
        load->getPointerOperand() != acquire.getArgOperand(0))
      continue;
    IRBuilder<> builder(load);
    load->replaceAllUsesWith(builder.CreateTrunc(
        callWithGuard(builder, "__cxa_guard_is_done", acquire),
        load->getType()));
    load->eraseFromParent();
  }
}

//   do
//     if (try(guard)) { make the object; release(guard); }
//   while (!is_done(guard));
void waitAfter(CallInst &acquire) {
  BasicBlock *check = acquire.getParent();
  auto *branch = dyn_cast<BranchInst>(check->getTerminator());
  if (!branch || !branch->isConditional() || &check->front() != &acquire)
    return;
  Function &function = *check->getParent();
  WARPSTACK_TRACE(NumGuards, function.getName());
  replaceFirstTest(acquire);
  BasicBlock *end = branch->getSuccessor(1);
  DominatorTree tree(function);
  auto ways =
      to_vector(make_filter_range(predecessors(end), [&](BasicBlock *from) {
        return tree.dominates(check, from);
      }));
  BasicBlock *join = SplitBlockPredecessors(end, ways, ".wait");

  IRBuilder<> builder(join->getTerminator());
  CallInst *isDone = callWithGuard(builder, "__cxa_guard_is_done", acquire);
  // No pass may give the lanes separate copies of it.
  isDone->setConvergent();
  builder.CreateCondBr(builder.CreateIsNotNull(isDone), end, check);
  join->getTerminator()->eraseFromParent();
  replace(acquire, "__cxa_guard_try");
}

} // namespace

void waitAfterStaticGuards(Module &module) {
  for (CallInst *acquire : callsOf(module, "__cxa_guard_acquire"))
    waitAfter(*acquire);
  for (CallInst *release : callsOf(module, "__cxa_guard_release"))
    replace(*release, "__cxa_guard_finish");
}

} // namespace warpstack
