// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/files/DriverConsole.h"

#include "entry-abi/ConsoleFormats.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace warpstack {
namespace {

/// What Clang makes of printf, in OpenMP and elsewhere.
constexpr StringLiteral PrintFunctions[] = {"__llvm_omp_vprintf", "vprintf"};

/// Whether the call is now exact.
bool respell(CallBase &call) {
  Value *operand = call.getArgOperand(0);
  StringRef format;
  if (!getConstantStringInfo(operand, format))
    return false;
  auto [text, isExact] = abi::respellForConsole(format, abi::Console::Driver);
  if (text != format)
    call.setArgOperand(
        0, ConstantExpr::getPointerBitCastOrAddrSpaceCast(
               IRBuilder<>(&call).CreateGlobalString(text, "warpstack_format"),
               operand->getType()));
  // The driver's result counts arguments.
  return isExact && call.use_empty();
}

} // namespace

SmallVector<CallBase *> respellFormats(Module &module) {
  SmallVector<CallBase *> inexact;
  for (StringRef name : PrintFunctions) {
    Function *print = module.getFunction(name);
    if (!print || print->arg_size() < 2)
      continue;
    for (User *user : print->users())
      if (auto *call = dyn_cast<CallBase>(user);
          call && call->getCalledFunction() == print &&
          // OpenMP's runtime only passes its caller's format on.
          !call->getFunction()->getName().contains("omp_vprintf") &&
          !respell(*call))
        inexact.push_back(call);
  }
  return inexact;
}

void defineWithDriverAssert(Function &assertFail) {
  IRBuilder<> builder(
      BasicBlock::Create(assertFail.getContext(), "", &assertFail));
  SmallVector<Value *> arguments(make_pointer_range(assertFail.args()));
  SmallVector<Type *> types(assertFail.getFunctionType()->params());
  // The size of a character.
  arguments.push_back(builder.getInt64(1));
  types.push_back(builder.getInt64Ty());
  builder.CreateCall(
      assertFail.getParent()->getOrInsertFunction(
          "__assertfail", FunctionType::get(builder.getVoidTy(), types, false)),
      arguments);
  builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::trap, {});
  builder.CreateUnreachable();
  assertFail.setLinkage(GlobalValue::InternalLinkage);
  assertFail.setName("__warpstack_assert_fail");
}

} // namespace warpstack
