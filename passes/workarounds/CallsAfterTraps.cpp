// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// On GFX11 the back end expands a trap into blocks of its own. LLVM 22 then
// leaves the pseudo-instructions in the blocks that follow, and so loses calls.
#include "passes/support/Signatures.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/Passes.h"
#include "passes/workarounds/Processor.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-calls-after-traps"
STATISTIC(NumOutlined, "Traps that became calls");

namespace warpstack {
namespace {

bool isTrap(const Instruction &instruction) {
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == Intrinsic::trap;
}

Function *defineTrap(Function &model) {
  IRBuilder<> builder(model.getContext());
  Function *trap = Function::Create(
      FunctionType::get(builder.getVoidTy(), /*isVarArg=*/false),
      GlobalValue::InternalLinkage, "warpstack.trap", model.getParent());
  copyProcessor(model, *trap);
  for (Attribute::AttrKind kind : {Attribute::NoInline, Attribute::NoRecurse,
                                   Attribute::NoReturn, Attribute::NoUnwind})
    trap->addFnAttr(kind);
  builder.SetInsertPoint(BasicBlock::Create(model.getContext(), "", trap));
  builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::trap, {});
  builder.CreateUnreachable();
  return trap;
}

} // namespace

void outlineTraps(Module &module) {
  if (!processorOf(module).starts_with("gfx11"))
    return;
  Function *trap = nullptr;
  for (Function &function : module) {
    if (function.size() < 2)
      continue;
    for (Instruction &instruction :
         make_early_inc_range(instructions(function))) {
      if (!isTrap(instruction))
        continue;
      WARPSTACK_TRACE(NumOutlined, function.getName());
      if (!trap)
        trap = defineTrap(function);
      IRBuilder<>(&instruction).CreateCall(trap);
      instruction.eraseFromParent();
    }
  }
}

} // namespace warpstack
