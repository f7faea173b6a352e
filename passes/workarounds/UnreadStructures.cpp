// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Where a callee never reads a structure that is passed by value, the optimizer
// passes an undefined pointer, from which the call would still copy. This gives
// it a local to copy from.
#include "passes/support/Trace.h"
#include "passes/workarounds/Passes.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-unread-structures"
STATISTIC(NumDefined, "Undefined pointers that a call would copy from");

namespace warpstack {
namespace {

void defineOperand(CallBase &call, unsigned index) {
  WARPSTACK_TRACE(NumDefined, "in " << call.getFunction()->getName());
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

} // namespace warpstack
