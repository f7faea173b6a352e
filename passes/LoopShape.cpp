// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/LoopShape.h"

#include "passes/Compat.h"
#include "passes/Dispatcher.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LowerSwitch.h"
#include "llvm/Transforms/Utils/UnifyLoopExits.h"

using namespace llvm;

namespace warpstack {
namespace {

bool hasLoops(const Function &function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
  FindFunctionBackedges(function, backEdges);
  return !backEdges.empty();
}

/// The back end has no other kind, and the passes below assume so.
bool hasPlainBranches(const Function &function) {
  return none_of(function, [](const BasicBlock &block) {
    return isa<InvokeInst, CallBrInst, IndirectBrInst>(block.getTerminator());
  });
}

/// The caller's analyses know nothing of the functions that we have made.
template <typename Pass>
void runAlone(Function &function) {
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return AssumptionAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return LazyValueAnalysis(); });
  analyses.registerPass([] { return LoopAnalysis(); });
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return TargetIRAnalysis(); });
  analyses.registerPass([] { return TargetLibraryAnalysis(); });
  Pass().run(function, analyses);
}

void giveLoopsOneLatch(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : to_vector(loops))
    simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr,
                 /*PreserveLCSSA=*/false);
  // The back end would fold an empty latch into its predecessors again.
  for (const Loop *loop : loops.getLoopsInPreorder())
    if (BasicBlock *latch = loop->getLoopLatch();
        latch && latch->getFirstNonPHIIt()->isTerminator()) {
      IRBuilder<> builder(latch->getTerminator());
      builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::sideeffect, {});
    }
}

/// An annotation is a copy that no pass removes, and that costs no instruction.
void copyCondition(Use &condition) {
  IRBuilder<> builder(cast<Instruction>(condition.getUser()));
  Value *noText = Constant::getNullValue(builder.getPtrTy());
  condition.set(builder.CreateIntrinsic(
      condition->getType(), Intrinsic::annotation,
      {condition, noText, noText, builder.getInt32(0)}));
}

/// A phi counts as an inner loop's, since the structurizer may move it there.
void keepConditionsOutOfInnerLoops(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (BasicBlock &block : function) {
    const Loop *loop = loops.getLoopFor(&block);
    if (!loop || loop->isInnermost() || succ_size(&block) != 2)
      continue;
    Use &condition = block.getTerminator()->getOperandUse(0);
    auto *source = dyn_cast<Instruction>(condition);
    if (source && loop->contains(source) &&
        (isa<PHINode>(source) || loops.getLoopFor(source->getParent()) != loop))
      copyCondition(condition);
  }
}

/// The analysis takes a phi of one value and undefined ones for the same in
/// all lanes. The lanes of an undefined input may then overwrite its register.
void defineLonePhis(Function &function) {
  for (BasicBlock &block : function)
    for (PHINode &phi : block.phis()) {
      if (!phi.hasConstantOrUndefValue())
        continue;
      Value *filler = Constant::getNullValue(phi.getType());
      for (Value *input : phi.incoming_values())
        if (isa<Constant>(input) && !isa<UndefValue>(input))
          filler = input;
      for (Use &input : phi.incoming_values())
        if (isa<UndefValue>(input))
          input.set(filler);
    }
}

} // namespace

void shapeLoops(Function &function) {
  if (!hasLoops(function) || !hasPlainBranches(function))
    return;
  makeReducible(function);
  runAlone<LowerSwitchPass>(function);
  giveLoopsOneLatch(function);
  runAlone<UnifyLoopExitsPass>(function);
  if (MisreadsInnerConditions)
    keepConditionsOutOfInnerLoops(function);
  defineLonePhis(function);
}

} // namespace warpstack
