// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/frames/Checks.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace warpstack {
namespace {

//   condition ? other() : usual
Stack replaceIfRarely(IRBuilderBase &builder, Value *condition,
                      const Stack &usual, const Twine &name,
                      function_ref<Stack()> other) {
  BasicBlock *before = builder.GetInsertBlock();
  Stack rare;
  Instruction *end =
      Checks::emitIfRarely(builder, condition, name, [&] { rare = other(); });
  auto join = [&](Value *Stack::*part, const Twine &partName) {
    PHINode *phi = builder.CreatePHI((usual.*part)->getType(), 2, partName);
    phi->addIncoming(usual.*part, before);
    phi->addIncoming(rare.*part, end->getParent());
    return phi;
  };
  return {join(&Stack::pointer, "sp"), join(&Stack::limit, "limit")};
}

} // namespace

Instruction *Checks::emitIfRarely(IRBuilderBase &builder, Value *condition,
                                  const Twine &name, function_ref<void()> emit,
                                  bool ends) {
  Instruction *next = &*builder.GetInsertPoint();
  DebugLoc location = builder.getCurrentDebugLocation();
  Instruction *end = SplitBlockAndInsertIfThen(
      condition, next->getIterator(), /*Unreachable=*/ends,
      MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
  end->getParent()->setName(name);
  builder.SetInsertPoint(end);
  builder.SetCurrentDebugLocation(location);
  emit();
  builder.SetInsertPoint(next);
  builder.SetCurrentDebugLocation(location);
  return end;
}

//   bytes > pointer - limit
Value *Checks::lacksRoom(IRBuilderBase &builder, const Stack &stack,
                         Value *bytes) {
  Type *wide = builder.getInt64Ty();
  Value *pointer = builder.CreatePtrToInt(stack.pointer, wide);
  Value *limit = builder.CreatePtrToInt(stack.limit, wide);
  auto *fixed = dyn_cast<ConstantInt>(bytes);
  // A modest size cannot wrap, so test the sum that the frame needs anyway.
  return fixed && fixed->getValue().isIntN(48)
             ? builder.CreateICmpSLT(
                   builder.CreateAdd(pointer, builder.CreateNeg(fixed)), limit)
             : builder.CreateICmpUGT(bytes, builder.CreateSub(pointer, limit));
}

Stack Checks::cross(IRBuilderBase &builder, const Stack &stack, Value *bytes,
                    StringRef site) const {
  if (publishes)
    support.publish(builder, {stack.limit, stack.limit});
  return support.callForStack(
      builder, "cross",
      {stack.pointer, stack.limit, bytes, support.checkSite(site)});
}

Stack Checks::follow(IRBuilderBase &builder, const Stack &stack) const {
  if (!grows)
    return stack;
  return replaceIfRarely(builder,
                         builder.CreateICmpEQ(stack.pointer, stack.limit),
                         stack, "follow", [&] {
                           return support.callForStack(
                               builder, "follow", {stack.pointer, stack.limit});
                         });
}

Stack Checks::makeRoomForCall(IRBuilderBase &builder, const Stack &stack,
                              uint64_t bytes, StringRef site) const {
  Value *size = builder.getInt64(bytes);
  if (!grows)
    return makeRoom(builder, stack, size, site);
  return replaceIfRarely(builder, lacksRoom(builder, stack, size), stack,
                         "grow",
                         [&] { return cross(builder, stack, size, site); });
}

Stack Checks::makeRoom(IRBuilderBase &builder, const Stack &stack, Value *bytes,
                       StringRef site, bool isLookedUp) const {
  if (!grows) {
    requireRoom(builder, stack, bytes, support.checkSite(site), support);
    return stack;
  }
  // A limit that was looked up is a sum, which only the rare path needs.
  auto *fixed = dyn_cast<ConstantInt>(bytes);
  Stack checked = stack;
  if (auto *sum = dyn_cast<GetElementPtrInst>(stack.limit);
      sum && isLookedUp && fixed && fixed->getValue().isIntN(32)) {
    checked.limit = sum->getPointerOperand();
    fixed = cast<ConstantInt>(builder.CreateAdd(fixed, sum->getOperand(1)));
  }
  // The paths join with the difference that the check has computed.
  auto moved = [&](const Stack &from, int64_t sign) -> Stack {
    return {fixed ? builder.CreatePtrAdd(
                        from.pointer,
                        builder.getInt64(sign * fixed->getZExtValue()))
                  : from.pointer,
            from.limit};
  };
  auto next = [&] {
    return moved(isLookedUp
                     ? makeRoom(builder, follow(builder, stack), bytes, site)
                     : cross(builder, stack, bytes, site),
                 -1);
  };
  Value *isFull = lacksRoom(builder, checked, fixed ? fixed : bytes);
  return moved(replaceIfRarely(builder, isFull, moved(stack, -1), "grow", next),
               1);
}

void Checks::requireRoom(IRBuilderBase &builder, const Stack &stack,
                         Value *bytes, Value *site, EntrySupport &support) {
  // The report never returns. But where control flow is nested, an exit from
  // the middle is put off until the other lanes end, which may be waiting for
  // this one, and each loop around it pays for keeping track.
  auto report = [&] {
    support.call(builder, "overflow", builder.getVoidTy(),
                 {stack.pointer, stack.limit, bytes, site});
  };
  emitIfRarely(builder, lacksRoom(builder, stack, bytes), "overflow", report,
               /*ends=*/!support.target.needsNestedLoops());
}

} // namespace warpstack
