// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/programs/Main.h"

#include "entry-abi/WholePrograms.h"
#include "passes/entries/ConstructorKernel.h"
#include "passes/support/Signatures.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace warpstack {
namespace {

cl::opt<bool> mainOnDevice(
    "warpstack-main-on-device",
    cl::desc("The unit is of a program whose main runs on the device"));

void defineCallOfMain(Function &main) {
  LLVMContext &context = main.getContext();
  IRBuilder<> builder(context);
  Function *caller = Function::Create(
      FunctionType::get(
          builder.getInt32Ty(),
          {builder.getInt32Ty(), builder.getPtrTy(), builder.getPtrTy()},
          /*isVarArg=*/false),
      GlobalValue::ExternalLinkage, abi::MainSymbol, main.getParent());
  caller->setVisibility(GlobalValue::HiddenVisibility);
  caller->addFnAttr(Attribute::Convergent);
  copyProcessor(main, *caller);
  builder.SetInsertPoint(BasicBlock::Create(context, "", caller));
  SmallVector<Value *> arguments;
  for (const Argument &parameter : main.args()) {
    Argument *given = parameter.getArgNo() < caller->arg_size()
                          ? caller->getArg(parameter.getArgNo())
                          : nullptr;
    arguments.push_back(given && given->getType() == parameter.getType()
                            ? static_cast<Value *>(given)
                            : Constant::getNullValue(parameter.getType()));
  }
  Value *status = builder.CreateCall(&main, arguments);
  builder.CreateRet(
      status->getType()->isIntegerTy()
          ? builder.CreateSExtOrTrunc(status, builder.getInt32Ty())
          : builder.getInt32(0));
}

void defineCallsOfList(Function &caller, const char *listName,
                       bool isReversed) {
  GlobalVariable *list = caller.getParent()->getNamedGlobal(listName);
  std::vector<Function *> callees;
  if (list && list->hasInitializer())
    callees = listConstructors(*list);
  if (isReversed)
    std::ranges::reverse(callees);
  caller.setLinkage(GlobalValue::InternalLinkage);
  IRBuilder<> builder(BasicBlock::Create(caller.getContext(), "", &caller));
  for (Function *callee : callees) {
    SmallVector<Value *> arguments;
    for (const Argument &parameter : callee->args())
      arguments.push_back(Constant::getNullValue(parameter.getType()));
    builder.CreateCall(callee, arguments)
        ->setCallingConv(callee->getCallingConv());
  }
  builder.CreateRetVoid();
  if (list)
    list->eraseFromParent();
}

void useProgramsOwn(Module &module) {
  for (GlobalObject &own : module.global_objects()) {
    StringRef name = own.getName();
    GlobalValue *library = name.consume_front(abi::ProgramPrefix)
                               ? module.getNamedValue(name)
                               : nullptr;
    if (library && library->isDeclaration())
      library->replaceUsesWithIf(
          ConstantExpr::getPointerBitCastOrAddrSpaceCast(&own,
                                                         library->getType()),
          [](Use &use) {
            auto *user = dyn_cast<Instruction>(use.getUser());
            return !user || !user->getFunction()->getName().starts_with(
                                abi::ProgramPrefix);
          });
  }
}

} // namespace

void leaveConstructorsToDevice(Module &module) {
  // OpenMP and the sanitizers set the host up with these.
  if (mainOnDevice)
    removeConstructors(module, [](const Function &function) {
      return !function.getName().starts_with(".") &&
             !function.getName().contains("san.module_");
    });
}

void connectMain(Module &module) {
  Function *main = module.getFunction("main");
  Function *caller = module.getFunction(abi::MainSymbol);
  if (mainOnDevice && main && !main->isDeclaration() && !caller)
    return defineCallOfMain(*main);

  // Both are there only once the units have been linked.
  Function *constructors = module.getFunction(abi::ConstructorsSymbol);
  Function *destructors = module.getFunction(abi::DestructorsSymbol);
  if (!caller || caller->isDeclaration() || !constructors || !destructors ||
      !constructors->isDeclaration())
    return;
  defineCallsOfList(*constructors, ConstructorLists[0], /*isReversed=*/false);
  defineCallsOfList(*destructors, ConstructorLists[1], /*isReversed=*/true);
  useProgramsOwn(module);
}

} // namespace warpstack
