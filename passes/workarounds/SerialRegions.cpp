// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A thread runs a task, a nested region or a region with a false `if` alone,
// with a state of its own. OpenMP's runtime gets that wrong in four ways:
//
// - Once any thread has had such a state, each later region is run alone too.
//   In SPMD mode that means whole, by every thread of the block.
// - So is an outermost region with a false `if`.
// - In SPMD mode a barrier in such a region waits for the whole block.
// - The states, and a table of them for each block, come from a small heap. The
//   table is never freed, and on AMD nothing is.
//
// The routine that starts a region becomes:
//
//   role = enterRegion(isParallel);
//   if (role != Idle)
//     ... as before, but with the state in this frame ...
//   leaveRegion(role, isParallel);
#include "entry-abi/OpenMpState.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/OpenMpRuntime.h"
#include "passes/workarounds/Passes.h"
#include "passes/workarounds/Switch.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-serial-regions"
STATISTIC(NumPatched, "Copies of the runtime that were patched");

namespace warpstack {
namespace {

constexpr char Workaround[] = "serial-regions";
constexpr char PatchedAttribute[] = "warpstack-serial-regions";

bool mayHaveIfClause(const Function &parallel) {
  return any_of(parallel.users(), [](const User *user) {
    return !match(user->getOperand(IfClause), PatternMatch::m_One());
  });
}

/// The runtime calls a region through its address.
bool mayBeNested(Function &parallel, const Target &target) {
  return any_of(withCallers(&parallel, target), [](const Function *function) {
    return function->hasAddressTaken() || !function->hasLocalLinkage();
  });
}

SmallVector<CallInst *> callsOf(Function &function, StringRef prefix) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction);
        call && call->getCalledOperand()->getName().starts_with(prefix))
      calls.push_back(call);
  return calls;
}

/// Returns false if the routine is not as expected.
bool keepStateInFrame(Function &parallel) {
  auto pushes = callsOf(parallel, "_ZN4ompx5state20enterDataEnvironment");
  if (pushes.size() != 1)
    return false;
  DominatorTree dominators(parallel);
  auto frees = callsOf(parallel, "free");
  auto freesState = [&](CallInst *call) {
    return dominators.dominates(pushes[0], call);
  };
  if (count_if(frees, freesState) != !frees.empty())
    return false;
  if (!frees.empty())
    (*find_if(frees, freesState))->eraseFromParent();

  using abi::openmp::Thread;
  Value *state =
      addEscapingLocal(parallel, sizeof(Thread), Align::Of<Thread>());
  IRBuilder<> builder(pushes[0]);
  callOurs(builder, "__warpstack_push_thread_state", builder.getVoidTy(),
           builder.CreateAddrSpaceCast(state, builder.getPtrTy()));
  pushes[0]->eraseFromParent();
  return true;
}

void bracket(Function &parallel) {
  BasicBlock *entry = &parallel.getEntryBlock();
  BasicBlock *body =
      entry->splitBasicBlock(entry->getFirstNonPHIOrDbgOrAlloca());
  auto *exit = BasicBlock::Create(parallel.getContext(), "", &parallel);
  for (BasicBlock &block : parallel)
    if (isa_and_nonnull<ReturnInst>(block.getTerminator()))
      ReplaceInstWithInst(block.getTerminator(), BranchInst::Create(exit));

  IRBuilder<> builder(entry->getTerminator());
  Value *isParallel = parallel.getArg(IfClause);
  Value *role = callOurs(builder, "__warpstack_enter_region",
                         builder.getInt32Ty(), isParallel);
  Value *isIdle = builder.CreateICmpEQ(
      role, builder.getInt32(static_cast<uint32_t>(abi::openmp::Role::Idle)));
  ReplaceInstWithInst(entry->getTerminator(),
                      BranchInst::Create(exit, body, isIdle));
  builder.SetInsertPoint(exit);
  callOurs(builder, "__warpstack_leave_region", builder.getVoidTy(),
           {role, isParallel});
  builder.CreateRetVoid();
}

} // namespace

void correctSerialRegions(Module &module, const Target &target) {
  Function *parallel = findParallelRoutine(module);
  if (!mayBeCalled(parallel) || parallel->hasFnAttribute(PatchedAttribute))
    return;
  auto isCalled = [&](StringRef name) {
    return mayBeCalled(findDefinition(module, name));
  };
  bool nests = any_of(TaskRoutines, isCalled) || mayBeNested(*parallel, target);
  if (!nests && !mayHaveIfClause(*parallel))
    return;
  if (!keepStateInFrame(*parallel))
    return reportMismatch(module, Workaround,
                          "a region's state was not found in OpenMP's runtime");

  WARPSTACK_TRACE(NumPatched, parallel->getName());
  parallel->addFnAttr(PatchedAttribute);
  if (nests)
    module.addModuleFlag(Module::Max, NestedRegionsFlag, 1);
  bracket(*parallel);
  precedeBarriers(module, "__warpstack_pass_barrier_alone");
  linkRegions(module, target, Workaround);
}

} // namespace warpstack
