// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each call between members of the merged function becomes:
//
//     record = sp - sizeof(Saved);
//     if (depth(record) <= windowDepth) {
//       *inWindow(record) = {number of this call, live values};
//     } else {
//       check(sp, sizeof(Saved) + callee's frame);
//       *record = {number of this call, live values};
//     }
//     sp = record; callee_arguments = ...; goto enter_callee;
//
// and each member's return:
//
//     if (returnedFrom == sp of the outermost call) return result;
//     saved = returnedFrom, or inWindow(returnedFrom) by the same test;
//     switch (saved->number) { case N: live values = *saved; goto resume_N; }
#include "passes/recursion/RecursionLoop.h"

#include "entry-abi/Entry.h"
#include "passes/recursion/MergedCycle.h"
#include "passes/support/LiveValues.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace warpstack {
namespace {

/// Enough for the depth of a balanced tree, at the usual 16 bytes a call.
constexpr uint64_t WindowBytes = 256;

struct SavedField {
  AllocaInst *variable;
  uint64_t offset;
};

struct InnerCall {
  CallInst *call;
  const MergedMember *callee;
  /// Starts right after the call.
  BasicBlock *resume;
  /// Its place among the calls to the same member, if there are several.
  std::optional<unsigned> number;
  /// The caller's stack pointer, if it lies a constant above the one it passes.
  Instruction *callerPointer = nullptr;
  int64_t callerOffset = 0;
  std::vector<SavedField> fields = {};
  uint64_t recordBytes = 0;
};

class LoopBuilder {
public:
  LoopBuilder(MergedCycle cycle, EntrySupport &support)
      : cycle(std::move(cycle)), function(*this->cycle.function),
        layout(function.getParent()->getDataLayout()), support(support),
        builder(function.getContext()) {}

  void run(uint64_t hardwareBytes) {
    for (const MergedMember &member : cycle.members)
      recomputeAddressesAtUses(*member.stackPointer);
    splitAtCalls();
    findLiveValues(function, live);
    for (auto &[block, values] : live)
      for (Instruction *value : values)
        if (!variables.contains(value))
          variables[value] = DemoteRegToStack(*value);

    uint64_t largestFrame = 0;
    for (const MergedMember &member : cycle.members)
      largestFrame = std::max(largestFrame, member.source->frameBytes);
    // Frames lie between the records, and large ones would leave room for few.
    if (hardwareBytes >= WindowBytes && largestFrame <= WindowBytes / 4)
      addWindow(largestFrame);

    for (InnerCall &inner : calls)
      replaceWithJump(inner);
    for (const MergedMember &member : cycle.members) {
      dispatchReturn(member);
      member.placeholder->eraseFromParent();
    }
    removeUnreachableBlocks(function);
    promoteVariables(function);
  }

private:
  void splitAtCalls() {
    DenseMap<const Value *, const MergedMember *> byPlaceholder;
    for (const MergedMember &member : cycle.members)
      byPlaceholder[member.placeholder] = &member;
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction))
        if (auto *callee = byPlaceholder.lookup(call->getCalledOperand()))
          calls.push_back({call, callee, nullptr, std::nullopt});

    DenseMap<const MergedMember *, unsigned> counts;
    for (InnerCall &inner : calls) {
      CallInst &call = *inner.call;
      if (!inner.callee->placeholder->hasOneUse())
        inner.number = counts[inner.callee]++;
      inner.resume =
          call.getParent()->splitBasicBlock(call.getNextNode(), "resume");
      live[inner.resume];
      if (AllocaInst *result = inner.callee->result) {
        builder.SetInsertPoint(inner.resume, inner.resume->begin());
        call.replaceAllUsesWith(
            builder.CreateLoad(result->getAllocatedType(), result));
      }

      Value *base = stripOffset(passedPointer(call), inner.callerOffset);
      if (any_of(cycle.members, [&](const MergedMember &member) {
            return member.stackPointer == base;
          }))
        inner.callerPointer = cast<Instruction>(base);
    }
  }

  Value *stripOffset(Value *pointer, int64_t &offset) {
    APInt total(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
    Value *base = pointer->stripAndAccumulateConstantOffsets(
        layout, total, /*AllowNonInbounds=*/true);
    offset = total.getSExtValue();
    return base;
  }

  static Value *passedPointer(const CallInst &call) {
    return call.getArgOperand(call.arg_size() - 2);
  }

  /// The number is at offset 0. The record's size is never zero: the outermost
  /// call is known by its stack pointer, and endless recursion must overflow.
  void layOutRecord(InnerCall &inner) {
    std::vector<SavedField> &fields = inner.fields;
    for (Instruction *value : live[inner.resume])
      if (value != inner.callerPointer)
        fields.push_back({variables[value], 0});
    // Rising alignment packs small values next to the number.
    stable_sort(fields, [&](const SavedField &a, const SavedField &b) {
      return alignmentOf(a) < alignmentOf(b);
    });
    uint64_t end = inner.number ? sizeof(uint32_t) : 0;
    for (SavedField &field : fields) {
      field.offset = alignTo(end, alignmentOf(field));
      end = field.offset +
            layout.getTypeAllocSize(field.variable->getAllocatedType());
    }
    inner.recordBytes =
        alignTo(std::max<uint64_t>(end, 1), abi::StackAlignment);
  }

  Align alignmentOf(const SavedField &field) const {
    return std::min(layout.getABITypeAlign(field.variable->getAllocatedType()),
                    Align(abi::StackAlignment));
  }

  Value *addressOf(Value *record, int64_t offset) {
    return builder.CreatePtrAdd(record, builder.getInt64(offset));
  }

  /// How far the address is below the outermost call's stack pointer. A slice
  /// is smaller than 4 GiB, and narrow values save registers.
  Value *depthOf(Value *address) {
    Type *word = builder.getInt32Ty();
    Value *top = builder.CreatePtrToInt(cycle.stack.pointer, word);
    return builder.CreateSub(top, builder.CreatePtrToInt(address, word));
  }

  BasicBlock *newBlock(const Twine &name) {
    return BasicBlock::Create(function.getContext(), name, &function);
  }

  // A record in the window needs no check.
  //   windowDepth = clamp(sp - limit - largest frame, 0, WindowBytes);
  void addWindow(uint64_t largestFrame) {
    BasicBlock &entry = function.getEntryBlock();
    builder.SetInsertPoint(&entry, entry.begin());
    AllocaInst *window = builder.CreateAlloca(
        ArrayType::get(builder.getInt8Ty(), WindowBytes), nullptr, "window");
    window->setAlignment(Align(abi::StackAlignment));

    builder.SetInsertPoint(entry.getTerminator());
    windowEnd = addressOf(window, WindowBytes);
    Value *room = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat,
                                                depthOf(cycle.stack.limit),
                                                builder.getInt32(largestFrame));
    windowDepth = builder.CreateBinaryIntrinsic(Intrinsic::umin, room,
                                                builder.getInt32(WindowBytes));
  }

  Value *isInWindow(Value *record) {
    return builder.CreateICmpULE(depthOf(record), windowDepth);
  }

  Value *inWindow(Value *record) {
    return builder.CreatePtrAdd(windowEnd, builder.CreateNeg(depthOf(record)));
  }

  void save(const InnerCall &inner, Value *place) {
    Align alignment(abi::StackAlignment);
    if (inner.number)
      builder.CreateAlignedStore(builder.getInt32(*inner.number), place,
                                 alignment);
    for (auto [variable, offset] : inner.fields)
      builder.CreateAlignedStore(
          builder.CreateLoad(variable->getAllocatedType(), variable),
          addressOf(place, offset), commonAlignment(alignment, offset));
  }

  void replaceWithJump(InnerCall &inner) {
    CallInst &call = *inner.call;
    const MergedMember &callee = *inner.callee;
    layOutRecord(inner);

    builder.SetInsertPoint(&call);
    Value *record = addressOf(passedPointer(call), -inner.recordBytes);
    if (windowDepth) {
      Instruction *shallow = nullptr;
      Instruction *deep = nullptr;
      SplitBlockAndInsertIfThenElse(isInWindow(record), call.getIterator(),
                                    &shallow, &deep);
      builder.SetInsertPoint(shallow);
      save(inner, inWindow(record));
      builder.SetInsertPoint(deep);
    }
    support.checkRoom(
        builder, {passedPointer(call), cycle.stack.limit},
        builder.getInt64(inner.recordBytes + callee.source->frameBytes),
        callee.source->site);
    save(inner, record);

    builder.SetInsertPoint(&call);
    call.setArgOperand(call.arg_size() - 2, record);
    for (auto [value, variable] : zip(call.args(), callee.arguments))
      if (variable)
        builder.CreateStore(value, variable);
    call.getParent()->getTerminator()->setSuccessor(0, callee.enter);
    call.eraseFromParent();
  }

  /// Returns a block that restores what the call saved, and goes on after it.
  BasicBlock *restore(const InnerCall &inner, Value *record, Value *place) {
    IRBuilderBase::InsertPointGuard guard(builder);
    builder.SetInsertPoint(newBlock("restore"));
    for (auto [variable, offset] : inner.fields)
      builder.CreateStore(
          builder.CreateAlignedLoad(
              variable->getAllocatedType(), addressOf(place, offset),
              commonAlignment(Align(abi::StackAlignment), offset)),
          variable);
    if (AllocaInst *variable = variables.lookup(inner.callerPointer))
      builder.CreateStore(
          addressOf(record, inner.recordBytes - inner.callerOffset), variable);
    return builder.CreateBr(inner.resume)->getParent();
  }

  /// Ends the builder's block with the jump to whichever call saved `record`.
  void resumeCaller(const MergedMember &member, Value *record, Value *place) {
    SwitchInst *select = nullptr;
    for (const InnerCall &inner : calls) {
      if (inner.callee != &member)
        continue;
      BasicBlock *block = restore(inner, record, place);
      if (select)
        select->addCase(builder.getInt32(*inner.number), block);
      else if (inner.number)
        select = builder.CreateSwitch(
            builder.CreateLoad(builder.getInt32Ty(), place), block);
      else
        builder.CreateBr(block);
    }
    // The inliner may have found every call to it dead.
    if (BasicBlock *block = builder.GetInsertBlock();
        block->empty() || !block->back().isTerminator())
      builder.CreateUnreachable();
  }

  void dispatchReturn(const MergedMember &member) {
    builder.SetInsertPoint(member.returned->getTerminator());
    member.returned->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(member.returned);
    Value *record =
        builder.CreateLoad(support.stackPointerType(), cycle.returnedFrom);
    if (windowDepth) {
      BasicBlock *shallow = newBlock("shallow");
      BasicBlock *deep = newBlock("deep");
      builder.CreateCondBr(isInWindow(record), shallow, deep);
      builder.SetInsertPoint(deep);
      resumeCaller(member, record, record);
      builder.SetInsertPoint(shallow);
    }
    if (member.exit) {
      BasicBlock *pop = newBlock("pop");
      builder.CreateCondBr(builder.CreateIsNull(depthOf(record)), member.exit,
                           pop);
      builder.SetInsertPoint(pop);
    }
    resumeCaller(member, record, windowDepth ? inWindow(record) : record);
  }

  const MergedCycle cycle;
  Function &function;
  const DataLayout &layout;
  EntrySupport &support;
  IRBuilder<> builder;

  /// Both null with no window.
  Value *windowEnd = nullptr;
  Value *windowDepth = nullptr;

  std::vector<InnerCall> calls;
  LiveValues live;
  /// Where each value that is live across a call is kept until promotion.
  DenseMap<const Instruction *, AllocaInst *> variables;
};

} // namespace

void turnRecursionIntoLoop(ArrayRef<LoopMember> members, uint64_t hardwareBytes,
                           EntrySupport &support) {
  LoopBuilder(mergeCycle(members, support), support).run(hardwareBytes);
}

} // namespace warpstack
