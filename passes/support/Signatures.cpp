// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/support/Signatures.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace warpstack {

Function &moveBodyCasting(Function &function, ArrayRef<Type *> types) {
  Function *moved = Function::Create(
      FunctionType::get(function.getReturnType(), types, /*isVarArg=*/false),
      function.getLinkage(), function.getAddressSpace());
  function.getParent()->getFunctionList().insert(function.getIterator(), moved);
  moved->copyAttributesFrom(&function);
  moved->copyMetadata(&function, 0);
  function.clearMetadata();
  moved->splice(moved->begin(), &function);

  BasicBlock &entry = moved->getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  for (auto [from, to] : zip_first(function.args(), moved->args())) {
    from.replaceAllUsesWith(builder.CreateAddrSpaceCast(&to, from.getType()));
    to.takeName(&from);
  }
  return *moved;
}

Function &moveBody(Function &function, ArrayRef<Parameter> extra) {
  SmallVector<Type *> types(function.getFunctionType()->params());
  for (const Parameter &parameter : extra)
    types.push_back(parameter.type);
  Function &moved = moveBodyCasting(function, types);
  for (auto [parameter, argument] :
       zip(extra, drop_begin(moved.args(), function.arg_size())))
    argument.setName(parameter.name);
  return moved;
}

void copyProcessor(const Function &from, Function &to) {
  for (const char *name : {"target-cpu", "target-features"}) {
    to.removeFnAttr(name);
    if (from.hasFnAttribute(name))
      to.addFnAttr(from.getFnAttribute(name));
  }
}

CallInst &extendCall(CallInst &call, Function &callee,
                     ArrayRef<Value *> extra) {
  SmallVector<Value *> arguments(call.args());
  append_range(arguments, extra);
  SmallVector<OperandBundleDef> bundles;
  call.getOperandBundlesAsDefs(bundles);

  CallInst *extended =
      CallInst::Create(&callee, arguments, bundles, "", call.getIterator());
  extended->setCallingConv(call.getCallingConv());
  extended->setAttributes(call.getAttributes());
  extended->copyMetadata(call);
  extended->copyIRFlags(&call);
  extended->takeName(&call);
  call.replaceAllUsesWith(extended);
  call.eraseFromParent();
  return *extended;
}

CallInst &defineAsForwarder(Function &function, FunctionCallee callee) {
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  SmallVector<Value *> arguments(make_pointer_range(function.args()));
  CallInst *call = builder.CreateCall(callee, arguments);
  call->setCallingConv(function.getCallingConv());
  call->setAttributes(
      function.getAttributes().removeFnAttributes(function.getContext()));
  if (call->getType()->isVoidTy())
    builder.CreateRetVoid();
  else
    builder.CreateRet(call);
  return *call;
}

} // namespace warpstack
