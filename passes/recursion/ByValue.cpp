// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/recursion/ByValue.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace warpstack {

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
