// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/entries/EntrySupport.h"

#include "entry-abi/BlockContext.h"
#include "entry-abi/Entry.h"
#include "passes/libraries/DeviceLibrary.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace warpstack {

CallInst *EntrySupport::call(IRBuilderBase &builder, StringRef name,
                             Type *result, ArrayRef<Value *> arguments) {
  isUsed = true;
  SmallVector<Type *> types;
  SmallVector<Value *> values(arguments);
  for (Value *&value : values) {
    if (value->getType() == stackPointerType())
      value = builder.CreatePtrToInt(value, builder.getInt64Ty());
    types.push_back(value->getType());
  }
  std::string symbol = ("__warpstack_" + name).str();
  // An earlier run's private copy must not stand in for the library's.
  if (Function *old = module.getFunction(symbol); old && !old->isDeclaration())
    old->setName(symbol + "$old");
  return builder.CreateCall(
      module.getOrInsertFunction(symbol,
                                 FunctionType::get(result, types, false)),
      values);
}

Stack EntrySupport::callForStack(IRBuilderBase &builder, StringRef name,
                                 ArrayRef<Value *> arguments) {
  Value *pair = call(builder, name,
                     FixedVectorType::get(builder.getInt64Ty(), 2), arguments);
  auto part = [&](uint64_t index) {
    return builder.CreateIntToPtr(builder.CreateExtractElement(pair, index),
                                  stackPointerType());
  };
  return {part(0), part(1)};
}

Constant *EntrySupport::site(StringRef text) {
  Constant *&pointer = sites[text];
  if (!pointer) {
    LLVMContext &context = module.getContext();
    Constant *bytes = ConstantDataArray::getString(context, text);
    auto *global = new GlobalVariable(
        module, bytes->getType(), /*isConstant=*/true,
        GlobalValue::PrivateLinkage, bytes, SiteName, nullptr,
        GlobalValue::NotThreadLocal, GlobalAddressSpace);
    global->setAlignment(Align(1));
    pointer =
        ConstantExpr::getAddrSpaceCast(global, PointerType::get(context, 0));
  }
  return pointer;
}

Constant *EntrySupport::checkSite(StringRef text) {
  GlobalVariable *&standIn = checkSiteByText[text];
  if (!standIn) {
    standIn = new GlobalVariable(module, Type::getInt8Ty(module.getContext()),
                                 /*isConstant=*/true,
                                 GlobalValue::ExternalLinkage, nullptr, "",
                                 nullptr, GlobalValue::NotThreadLocal, 0);
    checkSites.emplace_back(text, standIn);
  }
  return standIn;
}

void EntrySupport::finishCheckSites(
    function_ref<std::string(StringRef)> extend) {
  for (auto &[text, standIn] : std::exchange(checkSites, {})) {
    standIn->replaceAllUsesWith(site(extend(text)));
    standIn->eraseFromParent();
  }
  checkSiteByText.clear();
}

Stack EntrySupport::stackInSlice(IRBuilderBase &builder, Value *slice,
                                 Value *sliceBytes) const {
  Value *start = builder.CreateIntToPtr(slice, stackPointerType());
  return {
      builder.CreatePtrAdd(
          start, builder.CreateZExt(sliceBytes, builder.getInt64Ty()), "sp"),
      builder.CreatePtrAdd(start, builder.getInt64(abi::SliceReservedBytes),
                           "limit")};
}

Stack EntrySupport::lookUpStack(IRBuilderBase &builder, StringRef siteText) {
  Value *header = builder.CreateIntToPtr(
      call(builder, "find_slice", builder.getInt64Ty(), site(siteText)),
      stackPointerType());
  return {builder.CreateLoad(stackPointerType(), header, "sp"),
          builder.CreatePtrAdd(header, builder.getInt64(abi::SliceHeaderBytes),
                               "limit")};
}

void EntrySupport::publish(IRBuilderBase &builder, const Stack &stack) const {
  builder.CreateStore(
      stack.pointer,
      builder.CreatePtrAdd(stack.limit,
                           builder.getInt64(-int64_t{abi::SliceHeaderBytes})));
}

void EntrySupport::link() {
  if (!isUsed)
    return;
  for (Function *function : linkDeviceLibrary(module, target.entrySupport())) {
    if (!function->hasFnAttribute(Attribute::AlwaysInline))
      continue;
    for (User *user : to_vector(function->users())) {
      InlineFunctionInfo inlining;
      InlineFunction(*cast<CallBase>(user), inlining);
    }
    function->eraseFromParent();
  }
}

} // namespace warpstack
