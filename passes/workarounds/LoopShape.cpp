// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gives loops the shape that AMD's back end compiles correctly.
//
// Lanes that have left a loop wait for the others. What they hold in scalar
// registers, such as their bits of a condition, must survive the further
// rounds. The back end forgets that in three cases:
//
// - A loop has several edges back. Each becomes a loop of its own for the
//   lanes, but not for the analysis.
// - Under LLVM 19, an inner loop computes the condition of an outer one, which
//   is then read in the inner loop's last round only. The structurizer makes
//   such conditions itself, where an inner loop has several exits.
// - A value is defined on one path and undefined on the others, as where a
//   loop's exits are joined.
#include "passes/support/Changed.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/Dispatcher.h"
#include "passes/workarounds/OpaqueCopy.h"
#include "passes/workarounds/Passes.h"
#include "passes/workarounds/Switch.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LowerSwitch.h"
#include "llvm/Transforms/Utils/UnifyLoopExits.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-shape-loops"
STATISTIC(NumShaped, "Functions whose loops were reshaped");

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

/// The pass manager's analyses would be stale from one step to the next.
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

/// A phi counts as an inner loop's, since the structurizer may move it there.
SmallVector<Use *> findInnerConditions(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  SmallVector<Use *> conditions;
  for (BasicBlock &block : function) {
    const Loop *loop = loops.getLoopFor(&block);
    if (!loop || loop->isInnermost() || succ_size(&block) != 2)
      continue;
    Use &condition = block.getTerminator()->getOperandUse(0);
    auto *source = dyn_cast<Instruction>(condition);
    if (source && loop->contains(source) &&
        (isa<PHINode>(source) || loops.getLoopFor(source->getParent()) != loop))
      conditions.push_back(&condition);
  }
  return conditions;
}

void keepConditionsOutOfInnerLoops(Function &function) {
  for (Use *condition : findInnerConditions(function)) {
    IRBuilder<> builder(cast<Instruction>(condition->getUser()));
    condition->set(createOpaqueCopy(builder, *condition));
  }
}

bool isLonePhi(const PHINode &phi) {
  return phi.hasConstantOrUndefValue() &&
         any_of(phi.incoming_values(), IsaPred<UndefValue>);
}

/// The analysis takes a phi of one value and undefined ones for the same in
/// all lanes. The lanes of an undefined input may then overwrite its register.
void defineLonePhis(Function &function) {
  for (BasicBlock &block : function)
    for (PHINode &phi : block.phis()) {
      if (!isLonePhi(phi))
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

/// The back end would fold an empty latch into the blocks before it.
unsigned countEdgesBack(const BasicBlock &to, const Cycle &cycle) {
  unsigned edges = 0;
  for (const BasicBlock *from : predecessors(&to))
    if (cycle.contains(from))
      edges += from != cycle.getHeader() && from->getSingleSuccessor() &&
                       from->getFirstNonPHIIt()->isTerminator()
                   ? pred_size(from)
                   : 1;
  return edges;
}

/// Whether it has one entry, one edge back and one exit, as have those in it.
bool isPlain(const Cycle *cycle) {
  SmallVector<BasicBlock *> exits;
  cycle->getExitBlocks(exits);
  return cycle->isReducible() && exits.size() <= 1 &&
         countEdgesBack(*cycle->getHeader(), *cycle) == 1 &&
         all_of(cycle->children(), isPlain);
}

/// A loop in which all lanes take the same way is safe, whatever its shape.
bool hasFaultyShape(Function &function, FunctionAnalysisManager &analyses) {
  const CycleInfo &cycles = analyses.getResult<CycleAnalysis>(function);
  bool isSuspect = !all_of(cycles.toplevel_cycles(), isPlain) ||
                   any_of(function,
                          [](BasicBlock &block) {
                            return any_of(block.phis(), isLonePhi);
                          }) ||
                   (isOn("inner-conditions", *function.getParent()) &&
                    !findInnerConditions(function).empty());
  return isSuspect && any_of(function, [&](BasicBlock &block) {
           return cycles.getCycle(&block) &&
                  analyses.getResult<UniformityInfoAnalysis>(function)
                      .hasDivergentTerminator(block);
         });
}

} // namespace

void shapeLoops(Module &module, FunctionAnalysisManager &analyses) {
  if (!Triple(module.getTargetTriple()).isAMDGCN())
    return;
  for (Function &function : module) {
    if (function.isDeclaration() || !hasLoops(function) ||
        !hasPlainBranches(function) ||
        !(isChanged(function) || hasFaultyShape(function, analyses)))
      continue;
    WARPSTACK_TRACE(NumShaped, function.getName());
    if (isOn("loop-latches", module)) {
      makeReducible(function);
      runAlone<LowerSwitchPass>(function);
      giveLoopsOneLatch(function);
      runAlone<UnifyLoopExitsPass>(function);
    }
    if (isOn("inner-conditions", module))
      keepConditionsOutOfInnerLoops(function);
    if (isOn("lone-phis", module))
      defineLonePhis(function);
  }
}

} // namespace warpstack
