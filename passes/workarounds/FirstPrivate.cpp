// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tells the adapter which regions are given firstprivate data by address.
// libomptarget 19 frees that data too early for AMD, and the HSA shim makes up
// for it: see StagedCopies.h there, which also has the switch.
#include "entry-abi/Entry.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/MapTypes.h"
#include "passes/workarounds/Passes.h"
#include "passes/workarounds/Switch.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-mark-firstprivate"
STATISTIC(NumMarked, "Launches with firstprivate data");

namespace warpstack {
namespace {

/// The map types that Clang stores in a launch's arguments, if it has any.
const ConstantDataArray *findMapTypes(const CallBase &launch) {
  const Value *arguments = launch.getArgOperand(launch.arg_size() - 1);
  if (!isa<Instruction>(arguments))
    return nullptr;
  for (const User *field : arguments->users())
    for (const User *user : field->users())
      if (const auto *store = dyn_cast<StoreInst>(user))
        if (const auto *types = asMapTypes(store->getValueOperand()))
          return types;
  return nullptr;
}

void mark(CallBase &launch) {
  WARPSTACK_TRACE(NumMarked, "in " << launch.getFunction()->getName());
  IRBuilder<> builder(&launch);
  FunctionCallee tell = launch.getModule()->getOrInsertFunction(
      abi::FirstPrivateSymbol, builder.getVoidTy(), builder.getInt32Ty());
  builder.CreateCall(tell, builder.getInt32(1))->setDoesNotThrow();
  builder.SetInsertPoint(launch.getNextNode());
  builder.CreateCall(tell, builder.getInt32(0))->setDoesNotThrow();
}

} // namespace

void markFirstPrivateLaunches(Module &module) {
  if (module.getNamedValue(abi::FirstPrivateSymbol))
    return;
  SmallPtrSet<const ConstantDataArray *, 8> marked;
  for (CallBase *launch : findCalls(module, "__tgt_target_kernel"))
    if (const ConstantDataArray *types = findMapTypes(*launch);
        isa<CallInst>(launch) && !findCopiedArguments(types).empty()) {
      mark(*launch);
      marked.insert(types);
    }
  for (const GlobalVariable &table : module.globals())
    if (const ConstantDataArray *types = asMapTypes(&table);
        !table.use_empty() && !marked.contains(types) &&
        !findCopiedArguments(types).empty())
      reportMismatch(module, "staged-copies",
                     "no launch was found for " + table.getName());
}

} // namespace warpstack
