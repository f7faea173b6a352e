// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each call between members of the merged function becomes:
//
//     record = sp - sizeof(Saved);
//     *placeOf(record) = {number of this call, live values};
//     if (the callee's frame and largest record do not fit below) {
//       record = a Marker, in the next segment;
//       top = record; windowDepth = 0;
//     }
//     sp = record; callee_arguments = ...; goto enter_callee;
//
// and each member's return:
//
//     if (returnedFrom == sp of the outermost call) return result;
//     if (returnedFrom == top) undo what its Marker says;
//     saved = placeOf(returnedFrom);
//     switch (saved->number) { case N: live values = *saved; goto resume_N; }
//
// A record's place is in the window if its depth is at most `windowDepth`.
// Depths count from `top`. So a segment's first call looks like the outermost,
// and no other return pays for segments.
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

/// What the loop's variables were before a call went into another segment.
struct alignas(abi::StackAlignment) Marker {
  /// The call's record, and the limit of the segment that has it.
  uint64_t record, recordLimit;
  uint64_t limit;
  uint32_t top, windowDepth;
};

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
  /// An allocation may have taken the caller to another segment.
  bool allocates = false;
  std::vector<SavedField> fields = {};
  uint64_t recordBytes = 0;
};

class LoopBuilder {
public:
  LoopBuilder(MergedCycle cycle, const Checks &checks)
      : cycle(std::move(cycle)), function(*this->cycle.function),
        layout(function.getParent()->getDataLayout()), checks(checks),
        support(checks.support), builder(function.getContext()) {}

  uint64_t run(uint64_t hardwareBytes) {
    for (const MergedMember &member : cycle.members)
      recomputeAddressesAtUses(*member.stackPointer);
    splitAtCalls();
    for (const MergedMember &member : cycle.members)
      repeatAtUses(*member.limit);
    findLiveValues(function, live);
    for (auto &[block, values] : live)
      for (Instruction *value : values)
        if (!variables.contains(value))
          variables[value] = DemoteRegToStack(*value);

    uint64_t allRecords = 0;
    for (InnerCall &inner : calls) {
      layOutRecord(inner);
      allRecords += inner.recordBytes;
      largestRecord = std::max(largestRecord, inner.recordBytes);
    }
    uint64_t largestFrame = 0;
    for (const MergedMember &member : cycle.members)
      largestFrame = std::max(largestFrame, member.source->frameBytes);
    // Frames lie between the records, and large ones would leave room for few.
    if (hardwareBytes >= WindowBytes && largestFrame <= WindowBytes / 4)
      addWindow();
    top = addVariable(function, builder.getInt32Ty());
    outermost = addVariable(function, support.stackPointerType());
    for (const MergedMember &member : cycle.members)
      if (member.start)
        start(member, largestFrame + largestRecord);

    for (InnerCall &inner : calls)
      replaceWithJump(inner);
    for (const MergedMember &member : cycle.members) {
      dispatchReturn(member);
      member.placeholder->eraseFromParent();
    }
    removeUnreachableBlocks(function);
    promoteVariables(function);
    return allRecords / std::max<size_t>(calls.size(), 1);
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

      inner.allocates = none_of(cycle.members, [&](const MergedMember &member) {
        return member.limit == passedLimit(call);
      });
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

  static Value *passedLimit(const CallInst &call) {
    return call.getArgOperand(call.arg_size() - 1);
  }

  /// What an activation needs before its next check.
  uint64_t bytesFor(const MergedMember &member) const {
    return member.source->frameBytes + largestRecord;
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

  Value *load(AllocaInst *variable) {
    return builder.CreateLoad(variable->getAllocatedType(), variable);
  }

  Value *asNumber(Value *address) {
    return builder.CreatePtrToInt(address, builder.getInt64Ty());
  }

  Value *lowHalf(Value *address) {
    return builder.CreatePtrToInt(address, builder.getInt32Ty());
  }

  /// A segment is smaller than 4 GiB, and narrow values save registers.
  Value *depthOf(Value *address) {
    return builder.CreateSub(load(top), lowHalf(address));
  }

  BasicBlock *newBlock(const Twine &name) {
    return BasicBlock::Create(function.getContext(), name, &function);
  }

  void addWindow() {
    AllocaInst *window = addVariable(
        function, ArrayType::get(builder.getInt8Ty(), WindowBytes), "window");
    window->setAlignment(Align(abi::StackAlignment));
    builder.SetInsertPoint(function.getEntryBlock().getTerminator());
    windowEnd = asNumber(addressOf(
        builder.CreateAddrSpaceCast(window, builder.getPtrTy()), WindowBytes));
    windowDepth = addVariable(function, builder.getInt32Ty());
  }

  // A record in the window is never the last of its segment.
  //   windowDepth = clamp(sp - limit - mostBytes, 0, WindowBytes);
  void start(const MergedMember &member, uint64_t mostBytes) {
    builder.SetInsertPoint(member.exit->getTerminator());
    if (checks.publishes)
      support.publish(builder, cycle.stack);

    builder.SetInsertPoint(member.start->getTerminator());
    Stack stack = checks.makeRoom(builder, cycle.stack,
                                  builder.getInt64(bytesFor(member)),
                                  member.source->site);
    builder.CreateStore(stack.pointer, member.arguments.end()[-2]);
    builder.CreateStore(stack.pointer, outermost);
    builder.CreateStore(stack.limit, cycle.limit);
    builder.CreateStore(lowHalf(stack.pointer), top);
    if (!windowDepth)
      return;
    Value *room = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat,
                                                depthOf(load(cycle.limit)),
                                                builder.getInt32(mostBytes));
    builder.CreateStore(
        builder.CreateBinaryIntrinsic(Intrinsic::umin, room,
                                      builder.getInt32(WindowBytes)),
        windowDepth);
  }

  /// Where a record's bytes are. Choosing an address is cheaper than a branch,
  /// which would also double the code. `isElsewhere` may say that the record
  /// is in a later segment than `top`, so that its depth means nothing.
  Value *placeOf(Value *record, Value *isElsewhere) {
    if (!windowDepth)
      return record;
    Value *depth = depthOf(record);
    Value *isShallow = builder.CreateICmpULE(depth, load(windowDepth));
    if (isElsewhere)
      isShallow = builder.CreateAnd(isShallow, builder.CreateNot(isElsewhere));
    // As numbers, or the back end would repeat the choice for each field.
    Value *inWindow = builder.CreateSub(
        windowEnd, builder.CreateZExt(depth, builder.getInt64Ty()));
    return builder.CreateIntToPtr(
        builder.CreateSelect(isShallow, inWindow, asNumber(record)),
        builder.getPtrTy());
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

  /// Calls `move` with each variable that a Marker keeps, and its offset.
  void forMarkedVariables(function_ref<void(AllocaInst *, int64_t)> move) {
    move(cycle.limit, offsetof(Marker, limit));
    move(top, offsetof(Marker, top));
    if (windowDepth)
      move(windowDepth, offsetof(Marker, windowDepth));
  }

  /// Gives the callee's stack pointer, and sets its limit.
  Value *addMarker(const InnerCall &inner, const Stack &below) {
    Value *bytes = builder.getInt64(sizeof(Marker) + bytesFor(*inner.callee));
    const std::string &site = inner.callee->source->site;
    Stack next = inner.allocates ? checks.makeRoom(builder, below, bytes, site)
                                 : checks.cross(builder, below, bytes, site);
    Value *marker = addressOf(next.pointer, -sizeof(Marker));
    builder.CreateStore(below.pointer,
                        addressOf(marker, offsetof(Marker, record)));
    if (checks.publishes)
      builder.CreateStore(below.limit,
                          addressOf(marker, offsetof(Marker, recordLimit)));
    forMarkedVariables([&](AllocaInst *variable, int64_t offset) {
      builder.CreateStore(load(variable), addressOf(marker, offset));
    });
    builder.CreateStore(next.limit, cycle.limit);
    builder.CreateStore(lowHalf(marker), top);
    if (windowDepth)
      builder.CreateStore(builder.getInt32(0), windowDepth);
    return marker;
  }

  void replaceWithJump(InnerCall &inner) {
    CallInst &call = *inner.call;
    const MergedMember &callee = *inner.callee;
    builder.SetInsertPoint(&call);
    Stack passed = {passedPointer(call), passedLimit(call)};
    Value *hasMoved = nullptr;
    if (inner.allocates) {
      passed =
          checks.makeRoom(builder, passed, builder.getInt64(inner.recordBytes),
                          callee.source->site);
      hasMoved = builder.CreateICmpNE(load(cycle.limit), passed.limit);
    }
    Value *record = addressOf(passed.pointer, -inner.recordBytes);
    AllocaInst *pointer = callee.arguments.end()[-2];
    builder.CreateStore(record, pointer);
    save(inner, placeOf(record, hasMoved));
    Stack below = {record, passed.limit};
    Value *isFull =
        Checks::lacksRoom(builder, below, builder.getInt64(bytesFor(callee)));
    Checks::emitIfRarely(
        builder, hasMoved ? builder.CreateOr(isFull, hasMoved) : isFull, "grow",
        [&] { builder.CreateStore(addMarker(inner, below), pointer); });

    builder.SetInsertPoint(&call);
    for (auto [value, variable] :
         zip(drop_end(call.args(), 2), callee.arguments))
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

  void undoMarker(Value *marker) {
    auto field = [&](Type *type, int64_t offset) {
      return builder.CreateLoad(type, addressOf(marker, offset));
    };
    Value *record = field(support.stackPointerType(), offsetof(Marker, record));
    builder.CreateStore(record, cycle.returnedFrom);
    forMarkedVariables([&](AllocaInst *variable, int64_t offset) {
      builder.CreateStore(field(variable->getAllocatedType(), offset),
                          variable);
    });
    if (checks.publishes)
      support.publish(builder, {record, field(support.stackPointerType(),
                                              offsetof(Marker, recordLimit))});
  }

  void dispatchReturn(const MergedMember &member) {
    builder.SetInsertPoint(member.returned->getTerminator());
    member.returned->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(member.returned);
    Value *record = load(cycle.returnedFrom);
    BasicBlock *first = newBlock("first");
    BasicBlock *pop = newBlock("pop");
    builder.CreateCondBr(builder.CreateIsNull(depthOf(record)), first, pop);

    builder.SetInsertPoint(first);
    if (member.exit) {
      BasicBlock *marker = newBlock("marker");
      builder.CreateCondBr(builder.CreateICmpEQ(record, load(outermost)),
                           member.exit, marker);
      builder.SetInsertPoint(marker);
    }
    undoMarker(record);
    BasicBlock *undone = builder.CreateBr(pop)->getParent();
    builder.SetInsertPoint(pop);
    PHINode *isElsewhere = nullptr;
    if (any_of(calls, std::mem_fn(&InnerCall::allocates)) && windowEnd) {
      isElsewhere = builder.CreatePHI(builder.getInt1Ty(), 2);
      isElsewhere->addIncoming(builder.getFalse(), member.returned);
      isElsewhere->addIncoming(builder.getTrue(), undone);
    }
    record = load(cycle.returnedFrom);
    resumeCaller(member, record, placeOf(record, isElsewhere));
  }

  const MergedCycle cycle;
  Function &function;
  const DataLayout &layout;
  const Checks &checks;
  EntrySupport &support;
  IRBuilder<> builder;

  /// The low half of the first stack pointer in the loop's current segment.
  AllocaInst *top = nullptr;
  /// The stack pointer of the outermost call.
  AllocaInst *outermost = nullptr;
  /// Both null with no window.
  Value *windowEnd = nullptr;
  AllocaInst *windowDepth = nullptr;

  std::vector<InnerCall> calls;
  uint64_t largestRecord = 0;
  LiveValues live;
  /// Where each value that is live across a call is kept until promotion.
  DenseMap<const Instruction *, AllocaInst *> variables;
};

} // namespace

uint64_t turnRecursionIntoLoop(ArrayRef<LoopMember> members,
                               uint64_t hardwareBytes, const Checks &checks) {
  return LoopBuilder(mergeCycle(members, checks.support), checks)
      .run(hardwareBytes);
}

} // namespace warpstack
