// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/control/ComputedGotos.h"

#include "passes/support/Trace.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-computed-gotos"
STATISTIC(NumGotos, "Computed gotos that became switches");

namespace warpstack {
namespace {

using LabelNumbers = DenseMap<const BasicBlock *, ConstantInt *>;

LabelNumbers numberLabels(Function &function) {
  LabelNumbers numbers;
  for (BasicBlock &block : function) {
    BlockAddress *address = BlockAddress::lookup(&block);
    if (!address)
      continue;
    // Zero would be a null pointer.
    ConstantInt *number = ConstantInt::get(
        Type::getInt64Ty(function.getContext()), numbers.size() + 1);
    numbers[&block] = number;
    address->replaceAllUsesWith(
        ConstantExpr::getIntToPtr(number, address->getType()));
    address->destroyConstant();
  }
  return numbers;
}

void makeSwitch(IndirectBrInst &jump, const LabelNumbers &numbers) {
  WARPSTACK_TRACE(NumGotos, jump.getFunction()->getName());
  BasicBlock *elsewhere =
      BasicBlock::Create(jump.getContext(), "no.label", jump.getFunction());
  IRBuilder<> builder(elsewhere);
  builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::trap, {});
  builder.CreateUnreachable();

  builder.SetInsertPoint(&jump);
  SwitchInst *choice = builder.CreateSwitch(
      builder.CreatePtrToInt(jump.getAddress(), builder.getInt64Ty()),
      elsewhere);
  SmallPtrSet<BasicBlock *, 16> seen;
  for (BasicBlock *label : jump.successors())
    if (ConstantInt *number = numbers.lookup(label);
        number && seen.insert(label).second)
      choice->addCase(number, label);
    else
      label->removePredecessor(jump.getParent(), /*KeepOneInputPHIs=*/true);
  jump.eraseFromParent();
}

} // namespace

void lowerComputedGotos(Module &module) {
  for (Function &function : module) {
    LabelNumbers numbers = numberLabels(function);
    for (BasicBlock &block : function)
      if (auto *jump = dyn_cast<IndirectBrInst>(block.getTerminator()))
        makeSwitch(*jump, numbers);
  }
}

} // namespace warpstack
