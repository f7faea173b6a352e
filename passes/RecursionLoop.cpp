// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each call between members of the merged function becomes:
//
//     check(sp, sizeof(Saved) + callee's frame);
//     sp -= sizeof(Saved);
//     *place(sp) = {number of this call, live values};
//     callee_arguments = ...; goto enter_callee;
//   resume:
//     live values = *place(returnedFrom);
//
// and each member's return:
//
//     if (returnedFrom == sp of the outermost call) return result;
//     switch (place(returnedFrom)->number) { case N: goto resume_N; }
#include "passes/RecursionLoop.h"

#include "entry-abi/Entry.h"
#include "passes/LiveValues.h"
#include "passes/MergedCycle.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace warpstack {
namespace {

/// Enough for the depth of a balanced tree, at the usual 16 bytes a call.
constexpr uint64_t WindowBytes = 256;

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
};

class LoopBuilder {
public:
  LoopBuilder(MergedCycle cycle, uint64_t windowBytes, EntrySupport &support)
      : cycle(std::move(cycle)), function(*this->cycle.function),
        layout(function.getParent()->getDataLayout()), support(support),
        builder(function.getContext()), windowBytes(windowBytes) {}

  void run() {
    for (const MergedMember &member : cycle.members)
      recomputeAddressesAtUses(*member.stackPointer);
    splitAtCalls();
    findLiveValues(function, live);
    for (auto &[block, values] : live)
      for (Instruction *value : values)
        if (!variables.contains(value))
          variables[value] = DemoteRegToStack(*value);

    addWindow();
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

  struct SavedField {
    AllocaInst *variable;
    uint64_t offset;
  };

  /// The number is at offset 0. Returns the record's size, which is never
  /// zero: the outermost call is known by its stack pointer, and endless
  /// recursion must overflow.
  uint64_t layOutRecord(const InnerCall &inner,
                        std::vector<SavedField> &fields) {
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
    return alignTo(std::max<uint64_t>(end, 1), abi::StackAlignment);
  }

  Align alignmentOf(const SavedField &field) const {
    return std::min(layout.getABITypeAlign(field.variable->getAllocatedType()),
                    Align(abi::StackAlignment));
  }

  Value *addressOf(Value *record, int64_t offset) {
    return builder.CreatePtrAdd(record, builder.getInt64(offset));
  }

  AllocaInst *newVariable(Type *type) {
    BasicBlock &entry = function.getEntryBlock();
    return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
  }

  void addWindow() {
    returnedPlace = newVariable(windowBytes ? builder.getPtrTy()
                                            : support.stackPointerType());
    if (!windowBytes)
      return;
    AllocaInst *window =
        newVariable(ArrayType::get(builder.getInt8Ty(), windowBytes));
    window->setName("window");
    window->setAlignment(Align(abi::StackAlignment));
    builder.SetInsertPoint(function.getEntryBlock().getTerminator());
    windowEnd = addressOf(
        builder.CreateAddrSpaceCast(window, builder.getPtrTy()), windowBytes);
  }

  /// Where the record is kept whose address on the soft stack is given.
  //   offset = record - sp of the outermost call;
  //   place = offset >= -windowBytes ? windowEnd + offset : record;
  Value *placeOf(Value *record) {
    if (!windowBytes)
      return record;
    Value *offset =
        builder.CreatePtrDiff(builder.getInt8Ty(), record, cycle.stack.pointer);
    return builder.CreateSelect(
        builder.CreateICmpSGE(offset, builder.getInt64(-windowBytes)),
        builder.CreatePtrAdd(windowEnd, offset),
        builder.CreateAddrSpaceCast(record, windowEnd->getType()), "place");
  }

  void replaceWithJump(InnerCall &inner) {
    CallInst &call = *inner.call;
    const MergedMember &callee = *inner.callee;
    std::vector<SavedField> fields;
    uint64_t bytes = layOutRecord(inner, fields);
    Align recordAlignment(abi::StackAlignment);

    builder.SetInsertPoint(&call);
    support.checkRoom(builder, {passedPointer(call), cycle.stack.limit},
                      builder.getInt64(bytes + callee.source->frameBytes),
                      callee.source->site);
    Value *record = addressOf(passedPointer(call), -bytes);
    Value *place = placeOf(record);
    if (inner.number)
      builder.CreateAlignedStore(builder.getInt32(*inner.number), place,
                                 recordAlignment);
    for (auto [variable, offset] : fields)
      builder.CreateAlignedStore(
          builder.CreateLoad(variable->getAllocatedType(), variable),
          addressOf(place, offset), commonAlignment(recordAlignment, offset));
    call.setArgOperand(call.arg_size() - 2, record);
    for (auto [value, variable] : zip(call.args(), callee.arguments))
      if (variable)
        builder.CreateStore(value, variable);
    call.getParent()->getTerminator()->setSuccessor(0, callee.enter);
    call.eraseFromParent();

    builder.SetInsertPoint(inner.resume, inner.resume->begin());
    record = builder.CreateLoad(support.stackPointerType(), cycle.returnedFrom);
    place = builder.CreateLoad(place->getType(), returnedPlace);
    for (auto [variable, offset] : fields)
      builder.CreateStore(
          builder.CreateAlignedLoad(variable->getAllocatedType(),
                                    addressOf(place, offset),
                                    commonAlignment(recordAlignment, offset)),
          variable);
    if (AllocaInst *variable = variables.lookup(inner.callerPointer))
      builder.CreateStore(addressOf(record, bytes - inner.callerOffset),
                          variable);
  }

  void dispatchReturn(const MergedMember &member) {
    Instruction *end = member.returned->getTerminator();
    builder.SetInsertPoint(end);
    Value *record =
        builder.CreateLoad(support.stackPointerType(), cycle.returnedFrom);
    if (member.exit) {
      Value *isOutermost = builder.CreateICmpEQ(record, cycle.stack.pointer);
      BasicBlock *inner = member.returned->splitBasicBlock(end, "pop");
      member.returned->getTerminator()->eraseFromParent();
      builder.SetInsertPoint(member.returned);
      builder.CreateCondBr(isOutermost, member.exit, inner);
      builder.SetInsertPoint(end);
    }

    Value *place = placeOf(record);
    builder.CreateStore(place, returnedPlace);
    SwitchInst *select = nullptr;
    for (const InnerCall &inner : calls) {
      if (inner.callee != &member)
        continue;
      if (select)
        select->addCase(builder.getInt32(*inner.number), inner.resume);
      else if (inner.number)
        select = builder.CreateSwitch(
            builder.CreateLoad(builder.getInt32Ty(), place), inner.resume);
      else
        builder.CreateBr(inner.resume);
    }
    // The inliner may have found every call to it dead.
    if (end != &end->getParent()->front() && end->getPrevNode()->isTerminator())
      end->eraseFromParent();
  }

  const MergedCycle cycle;
  Function &function;
  const DataLayout &layout;
  EntrySupport &support;
  IRBuilder<> builder;

  const uint64_t windowBytes;
  Value *windowEnd = nullptr;
  /// The place of the record at MergedCycle::returnedFrom.
  AllocaInst *returnedPlace = nullptr;

  std::vector<InnerCall> calls;
  LiveValues live;
  /// Where each value that is live across a call is kept until promotion.
  DenseMap<const Instruction *, AllocaInst *> variables;
};

} // namespace

Function &turnRecursionIntoLoop(ArrayRef<LoopMember> members,
                                uint64_t hardwareBytes, EntrySupport &support) {
  // Frames lie between the records, and large ones would leave room for few.
  bool paysOff = hardwareBytes >= WindowBytes &&
                 all_of(members, [](const LoopMember &member) {
                   return member.frameBytes <= WindowBytes / 4;
                 });
  MergedCycle cycle = mergeCycle(members, support);
  Function &merged = *cycle.function;
  LoopBuilder(std::move(cycle), paysOff ? WindowBytes : 0, support).run();
  return merged;
}

} // namespace warpstack
