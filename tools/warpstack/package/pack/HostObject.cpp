// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Builds the equivalent of:
//
//   alignas(8) static const char package[] = {...};
//   [[gnu::constructor]] static void add() {
//     warpstack_register_package(package, sizeof package);
//   }
//   [[gnu::destructor]] static void remove() {
//     warpstack_unregister_package(package, sizeof package);
//   }
#include "tools/warpstack/package/pack/HostObject.h"

#include "entry-abi/Package.h"
#include "tools/warpstack/package/ir/Backend.h"
#include "tools/warpstack/package/ir/Compatibility.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace warpstack::package {
namespace {

/// Before any constructor of the program's, which might launch a kernel.
constexpr int Priority = 100;

Function *makeCaller(GlobalVariable &package, uint64_t size, StringRef callee) {
  Module &module = *package.getParent();
  IRBuilder<> builder(module.getContext());
  Function *caller =
      Function::Create(FunctionType::get(builder.getVoidTy(), false),
                       GlobalValue::InternalLinkage, callee + ".call", module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", caller));
  builder.CreateCall(module.getOrInsertFunction(callee, builder.getVoidTy(),
                                                builder.getPtrTy(),
                                                builder.getInt64Ty()),
                     {&package, builder.getInt64(size)});
  builder.CreateRetVoid();
  return caller;
}

} // namespace

Expected<std::string> makeHostObject(StringRef package,
                                     const HostObjectOptions &options) {
  LLVMContext context;
  Module module("warpstack-package", context);
  module.setTargetTriple(forModule(sys::getProcessTriple()));
  auto machine = createMachine(module, "", "");
  if (!machine)
    return machine.takeError();
  module.setDataLayout((*machine)->createDataLayout());

  Constant *bytes = ConstantDataArray::getString(context, package, false);
  bool named = !options.symbol.empty();
  auto *variable = new GlobalVariable(
      module, bytes->getType(), /*isConstant=*/true,
      named ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage,
      bytes, named ? options.symbol : "warpstack.package");
  if (named)
    variable->setVisibility(GlobalValue::ProtectedVisibility);
  variable->setAlignment(Align(8));
  // LLVM gives a section of this name the type that its readers look for.
  variable->setSection(options.privateSection ? abi::PrivatePackageSection
                                              : ".llvm.offloading");

  appendToGlobalCtors(
      module, makeCaller(*variable, package.size(), abi::RegisterPackageSymbol),
      Priority);
  appendToGlobalDtors(
      module,
      makeCaller(*variable, package.size(), abi::UnregisterPackageSymbol),
      Priority);
  return emitCode(module, **machine);
}

} // namespace warpstack::package
