// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/FirstPrivate.h"

#include "entry-abi/Entry.h"

#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace warpstack {
namespace {

/// The map types that Clang stores in a launch's arguments, if it has any.
const ConstantDataArray *findMapTypes(const CallInst &launch) {
  const Value *arguments = launch.getArgOperand(launch.arg_size() - 1);
  if (!isa<Instruction>(arguments))
    return nullptr;
  for (const User *field : arguments->users())
    for (const User *user : field->users()) {
      const auto *store = dyn_cast<StoreInst>(user);
      const auto *table =
          store ? dyn_cast<GlobalVariable>(store->getValueOperand()) : nullptr;
      if (table && table->getName().starts_with(".offload_maptypes"))
        return dyn_cast<ConstantDataArray>(table->getInitializer());
    }
  return nullptr;
}

bool copiesFirstPrivate(const CallInst &launch) {
  using enum omp::OpenMPOffloadMappingFlags;
  constexpr auto Copied = static_cast<uint64_t>(OMP_MAP_PRIVATE) |
                          static_cast<uint64_t>(OMP_MAP_TO);
  const ConstantDataArray *types = findMapTypes(launch);
  for (unsigned i = 0; types && i < types->getNumElements(); ++i)
    if ((types->getElementAsInteger(i) & Copied) == Copied)
      return true;
  return false;
}

} // namespace

bool markFirstPrivateLaunches(Module &module) {
  Function *launcher = module.getFunction("__tgt_target_kernel");
  if (!launcher || launcher->arg_empty() ||
      module.getNamedValue(abi::FirstPrivateSymbol))
    return false;

  bool changed = false;
  for (User *user : launcher->users()) {
    auto *launch = dyn_cast<CallInst>(user);
    if (!launch || launch->getCalledFunction() != launcher ||
        !copiesFirstPrivate(*launch))
      continue;
    IRBuilder<> builder(launch);
    FunctionCallee mark = module.getOrInsertFunction(
        abi::FirstPrivateSymbol, builder.getVoidTy(), builder.getInt32Ty());
    builder.CreateCall(mark, builder.getInt32(1))->setDoesNotThrow();
    builder.SetInsertPoint(launch->getNextNode());
    builder.CreateCall(mark, builder.getInt32(0))->setDoesNotThrow();
    changed = true;
  }
  return changed;
}

} // namespace warpstack
