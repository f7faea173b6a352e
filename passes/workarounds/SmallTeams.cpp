// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lets a generic-mode OpenMP kernel have a team of less than one warp.
//
// A kernel whose team-shared locals are on the soft stack stays in generic
// mode, where OpenMP's runtime turns num_threads(2) to num_threads(31) into
// one thread (up to 63 on AMDGCN) and then waits at a barrier whose count is
// invalid. The same source gets its threads once the optimizer makes the kernel
// SPMD. The rounding is needless from sm_70 on, where lanes of one warp can
// wait for each other, and on AMDGCN, where they arrive together.
#include "passes/frames/Prepare.h"
#include "passes/frames/ScopedAllocation.h"
#include "passes/support/Compat.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/OpenMpRuntime.h"
#include "passes/workarounds/Passes.h"
#include "passes/workarounds/Switch.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-small-teams"
STATISTIC(NumPatched, "Copies of the runtime that were patched");
using namespace llvm::PatternMatch;

namespace warpstack {
namespace {

constexpr uint32_t WarpSize = 32;
/// The hardware barrier that the runtime keeps for `omp barrier`.
constexpr uint32_t TeamBarrier = 7;

/// The word in which AMD's waves count themselves at `omp barrier`.
constexpr char WaveCounter[] = "_ZN4impl19namedBarrierTrackerE";

/// On the function that rounds, once it no longer does.
constexpr char PatchedAttribute[] = "warpstack-allows-small-teams";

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
  Value *lanes = nullptr;
  Value *mask = nullptr;
  const APInt *fixed = nullptr;
  bool rounds =
      match(&instruction,
            m_Select(m_SpecificICmp(ICmpInst::ICMP_ULT, m_Value(threads),
                                    m_Value(lanes)),
                     m_One(), m_c_And(m_Deferred(threads), m_Value(mask)))) &&
      (match(lanes, m_APInt(fixed)) ? match(mask, m_SpecificInt(-*fixed))
                                    : match(mask, m_Neg(m_Specific(lanes))));
  // A reduction across teams rounds its own helpers, and relies on that.
  return rounds &&
                 !instruction.getFunction()->getName().contains("teams_reduce")
             ? threads
             : nullptr;
}

/// In `(arrive(WaveCounter) & 0xffff) == threads / lanes - 1`, the division,
/// which may be a shift.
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
      is_contained({Instruction::LShr, Instruction::UDiv}, waves->getOpcode());
  return counts ? waves : nullptr;
}

//   waves = (threads + lanes - 1) / lanes;
void countPartialWave(BinaryOperator &waves) {
  IRBuilder<> builder(&waves);
  Value *divisor = waves.getOperand(1);
  Value *spare = waves.getOpcode() == Instruction::LShr
                     ? firstLanes(builder, divisor)
                     : builder.CreateSub(divisor, builder.getInt32(1));
  waves.setOperand(0, builder.CreateAdd(waves.getOperand(0), spare));
  waves.dropPoisonGeneratingFlags();
}

bool isTeamBarrier(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledOperand()->getName() == CountedBarrier &&
         match(call->getArgOperand(0), m_SpecificInt(TeamBarrier));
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
  Function *parallel = findParallelRoutine(module);
  if (!parallel || parallel->hasFnAttribute(PatchedAttribute) ||
      !keepsGenericMode(module))
    return;
  std::vector<Instruction *> roundings, barriers;
  SmallSetVector<BinaryOperator *, 16> waveCounts;
  for (Function &function : module)
    if (isOpenMpRuntime(function))
      for (Instruction &instruction : instructions(function)) {
        if (roundedTeamSize(instruction))
          roundings.push_back(&instruction);
        else if (isTeamBarrier(instruction))
          barriers.push_back(&instruction);
        else if (BinaryOperator *waves = waveCount(instruction))
          waveCounts.insert(waves);
      }
  const char *missing = nullptr;
  if (roundings.empty())
    missing = "the rounding of a team's size";
  else if (findDefinition(module, "__kmpc_barrier") && barriers.empty() &&
           waveCounts.empty())
    missing = "a team's barrier";
  if (missing)
    return reportMismatch(module, "small-teams",
                          Twine(missing) +
                              " was not found in OpenMP's runtime");

  WARPSTACK_TRACE(NumPatched, roundings.size()
                                  << " roundings and "
                                  << barriers.size() + waveCounts.size()
                                  << " barriers");
  parallel->addFnAttr(PatchedAttribute);
  for (Instruction *rounding : roundings)
    rounding->setOperand(1, roundedTeamSize(*rounding));
  for (BinaryOperator *waves : waveCounts)
    countPartialWave(*waves);
  for (Instruction *barrier : barriers)
    allowPartialWarp(*cast<CallInst>(barrier));
  narrowShufflesToTeam(module, "small-teams");
}

} // namespace warpstack
