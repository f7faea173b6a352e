// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/programs/PackedVariables.h"

#include "passes/entries/EntrySupport.h"
#include "passes/support/Trace.h"

#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-pack-variables"
STATISTIC(NumPacks, "Groups of variables that were made one");

namespace warpstack {
namespace {

/// Fewer cost too little, and are easier to read apart.
constexpr size_t MostApart = 32;

void pack(Module &module, StringRef name,
          function_ref<bool(const GlobalVariable &)> belongs) {
  SmallVector<GlobalVariable *> members;
  SmallVector<Constant *> values;
  for (GlobalVariable &variable : module.globals())
    if (variable.hasInitializer() && belongs(variable)) {
      members.push_back(&variable);
      values.push_back(variable.getInitializer());
    }
  if (members.size() <= MostApart)
    return;
  WARPSTACK_TRACE(NumPacks, name << " has " << members.size() << " members");

  Constant *whole = ConstantStruct::getAnon(values);
  auto *packed = new GlobalVariable(
      module, whole->getType(), members.front()->isConstant(),
      GlobalValue::InternalLinkage, whole, name, nullptr,
      GlobalValue::NotThreadLocal, GlobalAddressSpace);
  removeFromUsedLists(module, [&](Constant *used) {
    auto *variable = dyn_cast<GlobalVariable>(used);
    return variable && belongs(*variable);
  });
  const StructLayout *layout = module.getDataLayout().getStructLayout(
      cast<StructType>(whole->getType()));
  IRBuilder<> builder(module.getContext());
  for (auto [index, member] : enumerate(members)) {
    Value *place = builder.CreatePtrAdd(
        packed, builder.getInt64(layout->getElementOffset(index)));
    member->replaceAllUsesWith(
        builder.CreateAddrSpaceCast(place, member->getType()));
    member->eraseFromParent();
  }
}

} // namespace

void packVariables(Module &module, const Target &, Scope scope) {
  if (!Triple(module.getTargetTriple()).isNVPTX())
    return;
  pack(module, "__warpstack_texts", [](const GlobalVariable &variable) {
    return variable.getName().starts_with(SiteName);
  });
  // Only its kernel's environment refers to one.
  if (scope == Scope::LinkedProgram)
    pack(module, "__warpstack_environments",
         [](const GlobalVariable &variable) {
           return variable.getName().starts_with("__omp_offloading_") &&
                  variable.getName().ends_with("_dynamic_environment");
         });
}

} // namespace warpstack
