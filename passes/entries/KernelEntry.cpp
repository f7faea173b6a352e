// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/entries/KernelEntry.h"

#include "entry-abi/BlockContext.h"
#include "entry-abi/Entry.h"
#include "entry-abi/FileService.h"
#include "entry-abi/LaunchBlock.h"
#include "entry-abi/SegmentPool.h"
#include "entry-abi/Tag.h"
#include "passes/clang/Languages.h"
#include "passes/frames/Checks.h"
#include "passes/support/Diagnostics.h"
#include "passes/support/Signatures.h"
#include "passes/workarounds/StaleAnnotations.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace warpstack {
namespace {

/// What a constructor with no bound gets beyond its known bytes.
constexpr uint64_t ConstructorHeadroom = 64 * 1024;
/// Its stack is part of the image's zero-filled data.
constexpr uint64_t MaxConstructorStack = 256 * 1024 * 1024;

//   static char stack[bytes];
//   void wrapper() { open_constructor(stack); publish(); constructor(); }
Function *wrapConstructor(Function &constructor, const Reach &reach,
                          EntrySupport &support) {
  Module &module = *constructor.getParent();
  uint64_t bytes =
      abi::SliceReservedBytes +
      std::min(reach.knownBytes + (reach.isUnbounded ? ConstructorHeadroom : 0),
               MaxConstructorStack);
  Function *wrapper = Function::Create(
      constructor.getFunctionType(), GlobalValue::InternalLinkage,
      constructor.getName() + "$with_stack", module);
  copyProcessor(constructor, *wrapper);
  IRBuilder<> builder(&defineAsForwarder(*wrapper, &constructor));
  Type *type = ArrayType::get(builder.getInt8Ty(), bytes);
  auto *memory = new GlobalVariable(
      module, type, /*isConstant=*/false, GlobalValue::InternalLinkage,
      Constant::getNullValue(type), "__warpstack_constructor_stack", nullptr,
      GlobalValue::NotThreadLocal, GlobalAddressSpace);
  memory->setAlignment(Align(abi::StackAlignment));

  Value *slice = builder.CreatePtrToInt(memory, builder.getInt64Ty());
  Value *sliceBytes = builder.getInt32(bytes);
  support.call(builder, "open_constructor", builder.getVoidTy(),
               {slice, sliceBytes});
  support.publish(builder, support.stackInSlice(builder, slice, sliceBytes));
  return wrapper;
}

struct Slice {
  Value *origin;
  /// The origin of the block's first thread, and the bytes to the next.
  Value *firstOrigin, *pitch;
  Stack stack;
};

//   a slice:              gap, [abi::Segment], origin, header, stack
//   an interleaved slot:  {[abi::Segment], origin, header, column} a thread,
//                         the stacks' words, the gaps
//
// The abi::Segment is filled in if it is needed.
Slice openSlice(IRBuilderBase &builder, const Target::StubOutputs &found,
                const StackNeed &need, Value *launch, EntrySupport &support) {
  const Reach &reach = need.reach;
  uint32_t records = recordBytes(reach);
  uint64_t lead = reach.isUnbounded ? sizeof(abi::Segment) : 0;
  Value *start = found.slice;
  Value *pitch = found.sliceBytes;
  if (reach.interleaves()) {
    pitch = builder.getInt32(records);
    start = support.call(builder, "interleaved_slice", builder.getInt64Ty(),
                         {found.slotBase, pitch});
  } else {
    lead += abi::GapBytes;
  }
  Value *origin = builder.CreateAdd(start, builder.getInt64(lead));
  Value *bytes = builder.CreateSub(
      found.sliceBytes,
      builder.getInt32(abi::GapBytes + records - abi::SliceReservedBytes));
  Stack stack = support.stackInSlice(builder, origin, bytes);
  if (reach.interleaves()) {
    bytes = builder.CreateOr(bytes, abi::IsInterleaved);
    support.call(
        builder, "open_column", builder.getVoidTy(),
        {stack.limit, found.slotBase, pitch, builder.getInt32(need.wordBytes)});
  }
  support.call(builder, "open_slice", builder.getVoidTy(),
               {origin, launch, bytes});
  return {origin, builder.CreateAdd(found.slotBase, builder.getInt64(lead)),
          pitch, stack};
}

/// A thread that ends anywhere but in its entry would never give a slot back.
bool canClaim(const Reach &reach) { return !reach.endsThread; }

/// Takes the appended arguments, then the bytes and the site of any check.
/// Gives the stack pointer, its limit and the slot.
//   slot = enter_block(launch);
//   slotBase, sliceBytes, slice = asm(stackBase, bytesPerWarp, slot);
//   open_slice(slice, launch, sliceBytes);
//   open_block(launch, slotBase, sliceBytes);
SharedParts::Values enter(IRBuilderBase &builder, ArrayRef<Value *> inputs,
                          const Function &kernel, const StackNeed &need,
                          EntrySupport &support) {
  const Reach &reach = need.reach;
  const Target &target = support.target;
  Value *launch = inputs[2];
  uint32_t warpSize = abi::warpSizeOf(target.entryRequirements(kernel));
  Value *slot = support.call(
      builder, "enter_block", builder.getInt32Ty(),
      {launch, builder.getInt32(warpSize), builder.getInt1(canClaim(reach)),
       builder.getInt1(target.hasAcquiringAtomics(kernel))});
  Value *warpsPerSlot = builder.CreateLoad(
      builder.getInt32Ty(),
      builder.CreatePtrAdd(
          builder.CreateIntToPtr(launch, support.stackPointerType()),
          builder.getInt64(offsetof(abi::LaunchBlock, warpsPerSlot))));
  Target::StubOutputs found = target.emitStub(
      builder, {inputs[0], inputs[1],
                builder.CreateAnd(slot, ~abi::SlotIsClaimed), warpsPerSlot});
  Slice slice = openSlice(builder, found, need, launch, support);
  if (needsBlockContext(reach))
    support.call(builder, "open_block", builder.getVoidTy(),
                 {launch, slice.firstOrigin, slice.pitch,
                  builder.getInt1(reach.meetsGuard)});
  if (reach.usesFiles)
    builder.CreateStore(
        builder.getInt32(0),
        builder.CreatePtrAdd(
            builder.CreateIntToPtr(slice.origin, support.stackPointerType()),
            builder.getInt64(sizeof(abi::SliceOrigin) + abi::SliceErrnoOffset),
            "errno"));
  if (reach.looksUpStack)
    support.publish(builder, slice.stack);
  if (checksInEntry(need))
    Checks::requireRoom(builder, slice.stack, inputs[3], inputs[4], support);
  return {slice.stack.pointer, slice.stack.limit, slot};
}

/// Takes the launch block, the slot and, if the stack may grow, its limit.
void leave(IRBuilderBase &builder, ArrayRef<Value *> held, const Reach &reach,
           EntrySupport &support) {
  if (reach.isUnbounded)
    support.call(builder, "leave_slice", builder.getVoidTy(), held[2]);
  if (canClaim(reach))
    support.call(builder, "leave_block", builder.getVoidTy(),
                 held.take_front(2));
}

Function *replaceKernel(Function &kernel, ArrayRef<Parameter> extra) {
  Function &entry = moveBody(kernel, extra);
  entry.setComdat(kernel.getComdat());
  entry.takeName(&kernel);
  kernel.replaceAllUsesWith(&entry);
  // Not freed, or the next function at this address would inherit what is
  // cached about it: see isHiddenByStaleCache.
  kernel.deleteBody();
  kernel.setComdat(nullptr);
  kernel.setCallingConv(CallingConv::C);
  // Any other visibility would put it in the symbol table.
  kernel.setVisibility(GlobalValue::DefaultVisibility);
  kernel.setName("warpstack.replaced");
  return &entry;
}

} // namespace

uint32_t recordBytes(const Reach &reach) {
  return (reach.isUnbounded ? sizeof(abi::Segment) : 0) +
         abi::SliceReservedBytes +
         (reach.interleaves() ? sizeof(abi::Column) : 0);
}

void renewKernel(Function &kernel) {
  Function *renewed = replaceKernel(kernel, {});
  while (!renewed->arg_empty() && isHiddenByStaleCache(*renewed))
    renewed = replaceKernel(*renewed, {});
}

Function *appendEntryArguments(Function &kernel) {
  if (kernel.isVarArg()) {
    reportError(kernel, "a variadic kernel cannot take a soft stack");
    return nullptr;
  }
  for (const User *user : kernel.users())
    if (auto *instruction = dyn_cast<Instruction>(user)) {
      reportError(*instruction,
                  "device code cannot call or launch kernel '" +
                      kernel.getName() +
                      "', which needs a soft stack from the host");
      return nullptr;
    }

  if (kernel.hasFnAttribute(HipAttribute)) {
    kernel.setConvergent();
    return &kernel;
  }
  Type *wide = Type::getInt64Ty(kernel.getContext());
  Function *entry = replaceKernel(
      kernel,
      {{wide, "stack.base"}, {wide, "bytes.per.warp"}, {wide, "launch.block"}});
  while (isHiddenByStaleCache(*entry))
    entry = replaceKernel(*entry, {});
  entry->setConvergent();
  return entry;
}

Stack emitEntry(IRBuilderBase &builder, const StackNeed &need,
                SharedParts &parts, EntrySupport &support) {
  const Reach &reach = need.reach;
  Function &kernel = *builder.GetInsertBlock()->getParent();
  SharedParts::Values given;
  for (unsigned index = 0; index < abi::AppendedArgumentCount; ++index)
    if (kernel.hasFnAttribute(HipAttribute))
      given.push_back(support.call(builder, "argument_before",
                                   builder.getInt64Ty(),
                                   builder.getInt32(index)));
    else
      given.push_back(kernel.getArg(kernel.arg_size() -
                                    abi::AppendedArgumentCount + index));

  if (checksInEntry(need))
    given.append({builder.getInt64(need.checkedBytes),
                  support.checkSite(need.largest->site)});

  Type *pointer = support.stackPointerType();
  SharedParts::Values opened =
      parts.emit(builder, "enter", {pointer, pointer, builder.getInt32Ty()},
                 given, [&](IRBuilderBase &inside, ArrayRef<Value *> inputs) {
                   return enter(inside, inputs, kernel, need, support);
                 });
  Stack stack = {opened[0], opened[1]};
  if (reach.meetsGuard)
    support.call(builder, "mark_hardware_stack", builder.getVoidTy());

  SharedParts::Values held = {given[2], opened[2]};
  if (reach.isUnbounded)
    held.push_back(stack.limit);
  for (BasicBlock &block : kernel)
    if (isa<ReturnInst>(block.getTerminator())) {
      IRBuilder<> exit(block.getTerminator());
      parts.emit(exit, "leave", {}, held,
                 [&](IRBuilderBase &inside, ArrayRef<Value *> inputs) {
                   leave(inside, inputs, reach, support);
                   return SharedParts::Values();
                 });
    }
  return stack;
}

void releaseBeforeExits(Function &function, const Target &target,
                        EntrySupport &support) {
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&instruction);
        call && target.endsThread(*call)) {
      IRBuilder<> builder(call);
      support.call(builder, "end_thread", builder.getVoidTy());
    }
}

void giveStacksToConstructors(
    Module &module, function_ref<const Reach *(const Function &)> reachOf,
    EntrySupport &support) {
  for (const char *name : {"llvm.global_ctors", "llvm.global_dtors"}) {
    GlobalVariable *list = module.getNamedGlobal(name);
    auto *table = list && list->hasInitializer()
                      ? dyn_cast<ConstantArray>(list->getInitializer())
                      : nullptr;
    if (!table)
      continue;
    SmallVector<Constant *> rows;
    for (Value *operand : table->operands()) {
      auto *row = cast<Constant>(operand);
      auto *function = dyn_cast<Function>(row->getAggregateElement(1U));
      const Reach *reach = function ? reachOf(*function) : nullptr;
      if (reach && reach->usesStack)
        row = ConstantStruct::get(cast<StructType>(row->getType()),
                                  row->getAggregateElement(0U),
                                  wrapConstructor(*function, *reach, support),
                                  row->getAggregateElement(2U));
      rows.push_back(row);
    }
    list->setInitializer(ConstantArray::get(table->getType(), rows));
  }
}

} // namespace warpstack
