// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/frames/FrameLowering.h"

#include "entry-abi/Entry.h"
#include "passes/frames/ScopedAllocation.h"
#include "passes/support/Diagnostics.h"
#include "passes/support/Signatures.h"
#include "passes/support/SizeArithmetic.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace warpstack {
namespace {

bool isIntrinsic(const Instruction &instruction, Intrinsic::ID id) {
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == id;
}

class FrameLowering {
public:
  FrameLowering(IRBuilderBase &builder, const Stack &incoming,
                const StackNeed &need, const StackBodies &bodies,
                EntrySupport &support)
      : builder(builder), function(*builder.GetInsertBlock()->getParent()),
        incoming(incoming), need(need), bodies(bodies), support(support),
        publishes(need.reach.looksUpStack &&
                  (need.isLoop || !need.frame.isEmpty())) {}

  void run() {
    std::vector<Instruction *> body;
    for (Instruction &instruction : instructions(function))
      if (isa<CallInst, ReturnInst>(instruction) &&
          !asScopedAllocation(&instruction) &&
          !instruction.isLifetimeStartOrEnd())
        body.push_back(&instruction);
    BasicBlock &entry = function.getEntryBlock();
    stackPointer = IRBuilder<>(&entry, entry.begin())
                       .CreateAlloca(support.stackPointerType(), nullptr, "sp");

    openFrame();
    for (Instruction *allocation : need.frame.pushes)
      push(*allocation);
    for (Instruction *instruction : body)
      rewrite(*instruction);
    for (auto [allocation, address] : replacements)
      replace(*allocation, address);

    DominatorTree dominators(function);
    PromoteMemToReg(stackPointer, dominators);
    if (!need.frame.isEmpty())
      dropAliasMetadata(function);
  }

private:
  Stack current() {
    return {builder.CreateLoad(support.stackPointerType(), stackPointer),
            incoming.limit};
  }

  void moveTo(Value *pointer) {
    builder.CreateStore(pointer, stackPointer);
    if (publishes)
      support.publish(builder, {pointer, incoming.limit});
  }

  //   check(sp, bytes);
  //   sp -= frameBytes;
  //   local = alignUp(sp, alignment) + offset;
  void openFrame() {
    const FrameLayout &frame = need.frame;
    if (need.checkedBytes && !need.isLoop)
      support.checkRoom(builder, incoming, builder.getInt64(need.checkedBytes),
                        need.largest->site);
    if (frame.slots.empty())
      return moveTo(incoming.pointer);

    Value *bottom = builder.CreatePtrAdd(
        incoming.pointer, builder.getInt64(-frame.bytes), "frame");
    moveTo(bottom);
    Value *base = alignPointerUp(builder, bottom, frame.alignment);
    for (auto [local, offset] : frame.slots)
      replacements.emplace_back(
          local,
          builder.CreateAddrSpaceCast(
              offset ? builder.CreatePtrAdd(base, builder.getInt64(offset))
                     : base,
              local->getType()));
  }

  /// The room under the stack pointer is a multiple of 16, so a size that has
  /// been checked still fits when it is rounded up.
  Value *roundUp(Value *bytes) {
    return builder.CreateAnd(
        builder.CreateAdd(bytes, builder.getInt64(abi::StackAlignment - 1)),
        -abi::StackAlignment);
  }

  //   check(sp, bytes);
  //   sp -= roundUp(bytes);
  //   local = alignUp(sp, alignment);
  void push(Instruction &allocation) {
    builder.SetInsertPoint(&allocation);
    Value *bytes = allocation.getOperand(0);
    Align alignment;
    if (auto *local = dyn_cast<AllocaInst>(&allocation)) {
      const DataLayout &layout = function.getParent()->getDataLayout();
      alignment = local->getAlign();
      bytes = multiplySaturating(
          builder, builder.CreateZExtOrTrunc(bytes, builder.getInt64Ty()),
          builder.getInt64(layout.getTypeAllocSize(local->getAllocatedType())));
    } else {
      alignment = cast<CallInst>(allocation).getRetAlign().valueOrOne();
    }
    bytes = addAlignmentSlack(builder, bytes, alignment);

    Stack before = current();
    support.checkRoom(builder, before, bytes,
                      describeSite(allocation, need.site));
    Value *bottom =
        builder.CreatePtrAdd(before.pointer, builder.CreateNeg(roundUp(bytes)));
    moveTo(bottom);
    pointerBefore[&allocation] = before.pointer;
    replacements.emplace_back(
        &allocation,
        builder.CreateAddrSpaceCast(alignPointerUp(builder, bottom, alignment),
                                    allocation.getType()));
  }

  void pop(CallInst &release) {
    Value *address = release.getArgOperand(0);
    if (Value *before = pointerBefore.lookup(address))
      return moveTo(before);
    moveTo(builder.CreatePtrAdd(asStackPointer(address),
                                roundUp(release.getArgOperand(1))));
  }

  Value *asStackPointer(Value *pointer) {
    return builder.CreatePointerBitCastOrAddrSpaceCast(
        pointer, support.stackPointerType());
  }

  bool isNarrow(Type *pointerType) const {
    return function.getParent()->getDataLayout().getPointerTypeSizeInBits(
               pointerType) < 64;
  }

  /// What stacksave gives. A private pointer has room for the distance from the
  /// limit only, which is enough since a slice is smaller than 4 GiB.
  Value *toSaved(Value *pointer, Type *type) {
    if (!isNarrow(type))
      return builder.CreatePointerBitCastOrAddrSpaceCast(pointer, type);
    Type *word = builder.getInt32Ty();
    Value *position = builder.CreatePtrToInt(pointer, word);
    return builder.CreateIntToPtr(
        builder.CreateSub(position,
                          builder.CreatePtrToInt(incoming.limit, word)),
        type);
  }

  Value *fromSaved(Value *saved) {
    if (!isNarrow(saved->getType()))
      return asStackPointer(saved);
    return builder.CreatePtrAdd(
        incoming.limit, builder.CreatePtrToInt(saved, builder.getInt64Ty()));
  }

  void rewrite(Instruction &instruction) {
    builder.SetInsertPoint(&instruction);
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call) {
      if (publishes)
        support.publish(builder, incoming);
      return;
    }
    // The callee may now read this frame, and the return may need a store.
    call->setTailCallKind(CallInst::TCK_None);
    if (Function *body = bodies.lookup(call->getCalledFunction())) {
      extendCall(*call, *body, {current().pointer, incoming.limit});
      return;
    }

    if (asScopedRelease(call)) {
      pop(*call);
    } else if (isIntrinsic(*call, Intrinsic::stacksave)) {
      Value *pointer = current().pointer;
      Value *saved = toSaved(pointer, call->getType());
      pointerBefore[saved] = pointer;
      call->replaceAllUsesWith(saved);
    } else if (isIntrinsic(*call, Intrinsic::stackrestore)) {
      Value *saved = call->getArgOperand(0);
      Value *before = pointerBefore.lookup(saved);
      moveTo(before ? before : fromSaved(saved));
    } else {
      return;
    }
    call->eraseFromParent();
  }

  static void replace(Instruction &allocation, Value *address) {
    for (User *user : make_early_inc_range(allocation.users()))
      if (cast<Instruction>(user)->isLifetimeStartOrEnd())
        cast<Instruction>(user)->eraseFromParent();
    address->takeName(&allocation);
    allocation.replaceAllUsesWith(address);
    allocation.eraseFromParent();
  }

  IRBuilderBase &builder;
  Function &function;
  const Stack incoming;
  const StackNeed &need;
  const StackBodies &bodies;
  EntrySupport &support;
  const bool publishes;

  AllocaInst *stackPointer = nullptr;
  /// The stack pointer that undoes an allocation, or that a stacksave saw.
  DenseMap<const Value *, Value *> pointerBefore;
  std::vector<std::pair<Instruction *, Value *>> replacements;
};

} // namespace

void moveToPrologue(IRBuilderBase &builder, Function &function) {
  BasicBlock &entry = function.getEntryBlock();
  auto isStatic = [](const Instruction &instruction) {
    auto *local = dyn_cast<AllocaInst>(&instruction);
    return local && local->isStaticAlloca();
  };
  BasicBlock::iterator prologue = find_if_not(entry, isStatic);
  for (Instruction &instruction :
       make_early_inc_range(make_range(prologue, entry.end())))
    if (isStatic(instruction))
      instruction.moveBefore(entry, prologue);

  // The body starts a block of its own, so that nothing in it, not even a debug
  // record, comes before the prologue.
  entry.splitBasicBlock(prologue, "body");
  builder.SetInsertPoint(entry.getTerminator());
  DISubprogram *source = function.getSubprogram();
  builder.SetCurrentDebugLocation(
      source ? DILocation::get(function.getContext(), source->getScopeLine(), 0,
                               source)
             : nullptr);
}

void lowerFrame(IRBuilderBase &builder, const Stack &incoming,
                const StackNeed &need, const StackBodies &bodies,
                EntrySupport &support) {
  FrameLowering(builder, incoming, need, bodies, support).run();
}

void removeStackSaves(Function &function) {
  for (Instruction &instruction :
       make_early_inc_range(instructions(function))) {
    if (isIntrinsic(instruction, Intrinsic::stacksave))
      instruction.replaceAllUsesWith(
          Constant::getNullValue(instruction.getType()));
    else if (!isIntrinsic(instruction, Intrinsic::stackrestore))
      continue;
    instruction.eraseFromParent();
  }
}

void dropAliasMetadata(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (instruction.hasMetadataOtherThanDebugLoc())
      instruction.setAAMetadata(AAMDNodes());
}

} // namespace warpstack
