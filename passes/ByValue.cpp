// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/ByValue.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace warpstack {
namespace {

void defineOperand(CallBase &call, unsigned index) {
  BasicBlock &entry = call.getFunction()->getEntryBlock();
  AllocaInst *unread =
      IRBuilder<>(&entry, entry.begin())
          .CreateAlloca(
              call.getParamByValType(index),
              call.getArgOperand(index)->getType()->getPointerAddressSpace());
  unread->setAlignment(
      std::max(unread->getAlign(), call.getParamAlign(index).valueOrOne()));
  call.setArgOperand(index, unread);
}

} // namespace

void defineByValueOperands(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction))
        for (auto [index, operand] : enumerate(call->args()))
          if (isa<UndefValue>(operand) && call->isByValArgument(index))
            defineOperand(*call, index);
}

void copyByValueArguments(Function &function) {
  const DataLayout &layout = function.getParent()->getDataLayout();
  BasicBlock &entry = function.getEntryBlock();
  for (Argument &argument : function.args()) {
    if (!argument.hasByValAttr())
      continue;
    IRBuilder<> builder(&entry, entry.begin());
    Type *type = argument.getParamByValType();
    AllocaInst *copy = builder.CreateAlloca(type, nullptr, argument.getName());
    copy->setAlignment(
        std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
    argument.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, copy->getAlign(), &argument,
                         argument.getParamAlign(),
                         layout.getTypeAllocSize(type));
  }
}

} // namespace warpstack
