// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/SmallTeams.h"

#include "passes/Prepare.h"
#include "passes/ScopedAllocation.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace warpstack {
namespace {

constexpr uint32_t WarpSize = 32;
/// The hardware barrier that the runtime keeps for `omp barrier`.
constexpr uint32_t TeamBarrier = 7;

/// The word in which AMD's waves count themselves at `omp barrier`.
constexpr char WaveCounter[] = "_ZN4impl19namedBarrierTrackerE";

bool canSynchronizeLanes(const Function &function) {
  StringRef processor =
      function.getFnAttribute("target-cpu").getValueAsString();
  unsigned number = 0;
  return processor.starts_with("gfx") ||
         (processor.consume_front("sm_") &&
          !processor.consumeInteger(10, number) && number >= 70);
}

/// Whether some function keeps a scoped allocation whatever the optimizer does.
bool keepsGenericMode(Module &module) {
  for (Function &allocator : module)
    if (isScopedAllocationFunction(allocator))
      for (User *user : allocator.users())
        if (CallInst *call = asScopedAllocation(user);
            call && canSynchronizeLanes(*call->getFunction()) &&
            (!isOpenMpAllocation(*call) || call->getFunction()->hasOptNone()))
          return true;
  return false;
}

Value *firstLanes(IRBuilderBase &builder, Value *count) {
  Value *one = builder.getInt32(1);
  return builder.CreateSub(builder.CreateShl(one, count), one);
}

/// In `threads < lanes ? 1 : threads & -lanes`, the value of `threads`.
Value *roundedTeamSize(Instruction &instruction) {
  Value *threads = nullptr;
  const APInt *lanes = nullptr;
  const APInt *mask = nullptr;
  bool rounds =
      match(&instruction,
            m_Select(m_SpecificICmp(ICmpInst::ICMP_ULT, m_Value(threads),
                                    m_APInt(lanes)),
                     m_One(), m_And(m_Deferred(threads), m_APInt(mask))));
  // A reduction across teams rounds its own helpers, and relies on that.
  return rounds && *mask == -*lanes &&
                 !instruction.getFunction()->getName().contains("teams_reduce")
             ? threads
             : nullptr;
}

/// In `(arrive(WaveCounter) & 0xffff) == (threads >> n) - 1`, the shift.
BinaryOperator *waveCount(Instruction &instruction) {
  Instruction *arrival = nullptr;
  BinaryOperator *waves = nullptr;
  bool counts =
      isa<ICmpInst>(instruction) &&
      match(instruction.getOperand(0),
            m_And(m_Instruction(arrival), m_SpecificInt(UINT16_MAX))) &&
      isa<AtomicRMWInst>(arrival) &&
      arrival->getOperand(0)->getName() == WaveCounter &&
      match(instruction.getOperand(1), m_Add(m_BinOp(waves), m_AllOnes())) &&
      match(waves, m_LShr(m_Value(), m_ConstantInt()));
  return counts ? waves : nullptr;
}

//   waves = (threads + lanes - 1) >> n;
void countPartialWave(BinaryOperator &waves) {
  IRBuilder<> builder(&waves);
  waves.setOperand(0,
                   builder.CreateAdd(waves.getOperand(0),
                                     firstLanes(builder, waves.getOperand(1))));
  waves.dropPoisonGeneratingFlags();
}

bool isTeamBarrier(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  return call &&
         call->getCalledOperand()->getName() == "llvm.nvvm.barrier.sync.cnt" &&
         match(call->getArgOperand(0), m_SpecificInt(TeamBarrier));
}

/// A reduction's shuffle, which waits for the whole warp.
bool isWholeWarpShuffle(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  return call &&
         call->getCalledOperand()->getName().starts_with(
             "llvm.nvvm.shfl.sync") &&
         match(call->getArgOperand(0), m_AllOnes());
}

// Outside a parallel region the count is 1, and whole warps take part.
//   mask = threads > 1 && threads < 32 ? (1 << threads) - 1 : ~0;
void narrowToTeam(CallInst &shuffle, Function &countThreads) {
  IRBuilder<> builder(&shuffle);
  Value *threads = builder.CreateCall(&countThreads);
  Value *isSmall =
      builder.CreateICmpULT(builder.CreateSub(threads, builder.getInt32(2)),
                            builder.getInt32(WarpSize - 2));
  shuffle.setArgOperand(0, builder.CreateSelect(isSmall,
                                                firstLanes(builder, threads),
                                                shuffle.getArgOperand(0)));
}

//   if (threads >= 32) barrier(threads);
//   else if (threads > 1) synchronizeLanes((1 << threads) - 1);
void allowPartialWarp(CallInst &barrier) {
  Value *threads = barrier.getArgOperand(1);
  IRBuilder<> builder(&barrier);
  // The runtime asserts, and so assumes, that the count is whole warps.
  for (User *user : threads->users())
    if (match(user, m_And(m_Value(), m_SpecificInt(WarpSize - 1))))
      user->replaceAllUsesWith(builder.getInt32(0));

  Instruction *whole = nullptr;
  Instruction *partial = nullptr;
  SplitBlockAndInsertIfThenElse(
      builder.CreateICmpUGE(threads, builder.getInt32(WarpSize)),
      barrier.getIterator(), &whole, &partial);
  barrier.moveBefore(*whole->getParent(), whole->getIterator());
  builder.SetInsertPoint(partial);
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      builder.CreateICmpUGT(threads, builder.getInt32(1)),
      partial->getIterator(), false));
  builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::nvvm_bar_warp_sync,
                          {firstLanes(builder, threads)});
}

} // namespace

void allowSmallTeams(Module &module) {
  if (!keepsGenericMode(module))
    return;
  std::vector<Instruction *> roundings, barriers, shuffles;
  SmallSetVector<BinaryOperator *, 16> waveCounts;
  for (Function &function : module)
    if (isOpenMpRuntime(function))
      for (Instruction &instruction : instructions(function)) {
        if (roundedTeamSize(instruction))
          roundings.push_back(&instruction);
        else if (isTeamBarrier(instruction))
          barriers.push_back(&instruction);
        else if (isWholeWarpShuffle(instruction))
          shuffles.push_back(&instruction);
        else if (BinaryOperator *waves = waveCount(instruction))
          waveCounts.insert(waves);
      }
  Function *countThreads = module.getFunction("omp_get_num_threads");
  if (roundings.empty() ||
      (!shuffles.empty() && (!countThreads || countThreads->isDeclaration())))
    return;
  for (Instruction *rounding : roundings)
    rounding->setOperand(1, roundedTeamSize(*rounding));
  for (BinaryOperator *waves : waveCounts)
    countPartialWave(*waves);
  for (Instruction *barrier : barriers)
    allowPartialWarp(*cast<CallInst>(barrier));
  for (Instruction *shuffle : shuffles)
    narrowToTeam(*cast<CallInst>(shuffle), *countThreads);
}

} // namespace warpstack
