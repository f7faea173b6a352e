// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each edge to one of a cycle's target blocks becomes:
//
//     next = number of the target; goto dispatch;
//   dispatch:
//     switch (next) { case N: goto target_N; }
#include "passes/Dispatcher.h"

#include "passes/LiveValues.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;

namespace warpstack {
namespace {

using Blocks = SmallSetVector<BasicBlock *, 8>;

/// Adds the headers whose edges must be cut to leave only nested loops, and
/// returns whether there are any.
bool findHeaders(const Cycle &cycle, Blocks &headers) {
  bool isTangled = !cycle.isReducible();
  for (const Cycle *inner : cycle.children())
    isTangled |= findHeaders(*inner, headers);
  if (isTangled)
    headers.insert(cycle.getHeader());
  return isTangled;
}

class Dispatcher {
public:
  Dispatcher(const Cycle &cycle, const Blocks &targets)
      : cycle(cycle), targets(targets),
        function(*cycle.getHeader()->getParent()),
        builder(function.getContext()) {}

  void run() {
    keepValuesInVariables();
    BasicBlock *dispatch = newBlock("dispatch");
    builder.SetInsertPoint(dispatch);
    PHINode *next = builder.CreatePHI(builder.getInt32Ty(), 0, "next");
    for (auto [number, target] : enumerate(targets))
      for (BasicBlock *from : Blocks(pred_begin(target), pred_end(target)))
        next->addIncoming(builder.getInt32(number),
                          redirect(*from, *target, *dispatch));

    builder.SetInsertPoint(dispatch);
    SwitchInst *select = builder.CreateSwitch(next, targets.back());
    for (auto [number, target] : enumerate(drop_end(targets)))
      select->addCase(builder.getInt32(number), target);
  }

private:
  BasicBlock *newBlock(const Twine &name) {
    return BasicBlock::Create(function.getContext(), name, &function);
  }

  /// No block of the cycle will dominate a target any more.
  void keepValuesInVariables() {
    LiveValues live;
    for (BasicBlock *target : targets) {
      live[target];
      for (PHINode &phi : make_early_inc_range(target->phis()))
        if (AllocaInst *variable = DemotePHIToStack(&phi))
          readers[variable].insert(target);
    }
    findLiveValues(function, live);
    DenseMap<const Instruction *, AllocaInst *> variables;
    for (auto &[target, values] : live)
      for (Instruction *value : values) {
        if (!cycle.contains(value->getParent()))
          continue;
        AllocaInst *&variable = variables[value];
        if (!variable)
          variable = DemoteRegToStack(*value);
        readers[variable].insert(target);
      }
  }

  /// Returns the new block on the edge. It ends the life of what only other
  /// targets read, which would otherwise hold registers all the way round.
  BasicBlock *redirect(BasicBlock &from, BasicBlock &target,
                       BasicBlock &dispatch) {
    BasicBlock *edge = newBlock("jump");
    from.getTerminator()->replaceSuccessorWith(&target, edge);
    builder.SetInsertPoint(edge);
    for (auto &[variable, blocks] : readers)
      if (!blocks.contains(&target))
        builder.CreateStore(PoisonValue::get(variable->getAllocatedType()),
                            variable);
    builder.CreateBr(&dispatch);
    return edge;
  }

  const Cycle &cycle;
  const Blocks &targets;
  Function &function;
  IRBuilder<> builder;
  /// The targets at which each variable is live.
  MapVector<AllocaInst *, Blocks> readers;
};

/// The back end would fold an empty latch into its predecessors again.
void giveLoopsOneLatch(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : to_vector(loops))
    simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr,
                 /*PreserveLCSSA=*/false);
  for (const Loop *loop : loops.getLoopsInPreorder())
    if (BasicBlock *latch = loop->getLoopLatch();
        latch && latch->getFirstNonPHIIt()->isTerminator()) {
      IRBuilder<> builder(latch->getTerminator());
      builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::sideeffect, {});
    }
}

} // namespace

void makeReducible(Function &function) {
  CycleInfo cycles;
  cycles.compute(function);
  for (const Cycle *cycle : cycles.toplevel_cycles()) {
    Blocks targets;
    if (!findHeaders(*cycle, targets))
      continue;
    for (BasicBlock *entry : cycle->entries())
      targets.insert(entry);
    Dispatcher(*cycle, targets).run();
    promoteVariables(function);
  }
  giveLoopsOneLatch(function);
}

} // namespace warpstack
