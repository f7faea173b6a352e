// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/programs/LongDoubles.h"

#include "passes/clang/Annotations.h"
#include "passes/programs/Reach.h"
#include "passes/support/Diagnostics.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace warpstack {
namespace {

constexpr char Reason[] = "it uses long double";

bool isWide(const Value *value) {
  Type *type = value->getType()->getScalarType();
  return type->isFloatingPointTy() && type->getScalarSizeInBits() > 64;
}

bool isOfX86(const Value *value) { return value->getType()->isX86_FP80Ty(); }

/// The back ends can copy such values, unless they are x86's.
bool needsWide(const Instruction &instruction) {
  bool computes =
      isa<BinaryOperator, FCmpInst, CastInst, IntrinsicInst>(instruction) &&
      !isa<BitCastInst>(instruction);
  auto isRefused = computes ? isWide : isOfX86;
  return isRefused(&instruction) ||
         any_of(instruction.operand_values(), isRefused);
}

/// AMD's back end crashes on a local function that has lost its last caller.
void removeBody(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&instruction))
      if (Function *callee = call->getCalledFunction();
          callee && callee->hasLocalLinkage())
        callee->setLinkage(GlobalValue::WeakODRLinkage);
  for (BasicBlock &block : function)
    block.dropAllReferences();
  while (!function.empty())
    function.begin()->eraseFromParent();
}

} // namespace

void refuseLongDoubles(Module &module) {
  for (Function &function : module) {
    auto found = find_if(instructions(function), needsWide);
    if (found == inst_end(function))
      continue;
    std::string refusal =
        RefusalPrefix + readableName(function) + RefusalSeparator + Reason;
    if (!hasWholeUnits(module))
      reportError(*found, Twine("this cannot run on the device: ") + Reason);

    // A link may run the back end even after an error.
    removeBody(function);
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", &function));
    if (hasWholeUnits(module))
      builder.CreateCall(
          module.getOrInsertFunction(refusal, builder.getVoidTy()));
    builder.CreateUnreachable();
  }
}

} // namespace warpstack
