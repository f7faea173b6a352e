// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMP's optimizer works out which stores can reach each load, and misses
// some. It takes a callee's store to hit an object at every call if it does so
// at one. And it may not notice that the way round a loop has come alive.
//
// It gives up on an object that has a use which it does not know. So while it
// runs, each of the program's objects is named in an operand bundle. That is no
// capture, so a team's locals still move to the stack. The usual passes forward
// the stores afterwards.
#include "passes/support/Trace.h"
#include "passes/workarounds/OpenMpOptimizer.h"
#include "passes/workarounds/OpenMpRuntime.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-store-forwarding"
STATISTIC(NumHidden, "Objects that were hidden from OpenMP's optimizer");

namespace warpstack {
namespace {

constexpr char CalleeName[] = "llvm.donothing";
constexpr char BundleName[] = "warpstack-hidden";

/// To fold these is the optimizer's job: it is how a kernel sheds the runtime.
/// But regions inside regions change a team's state in the ways that it misses,
/// and it would spend minutes on them.
bool isRuntimeState(const GlobalVariable &variable) {
  if (variable.getName().starts_with("_ZN4ompx"))
    return !variable.getParent()->getModuleFlag(NestedRegionsFlag);
  constexpr StringLiteral Names[] = {"IsSPMDMode",
                                     "_ZL20KernelEnvironmentPtr",
                                     "_ZL26KernelLaunchEnvironmentPtr",
                                     "_ZL29SharedMemVariableSharingSpace",
                                     "_ZL32SharedMemVariableSharingSpacePtr",
                                     "_ZN12_GLOBAL__N_122SharedMemorySmart",
                                     "_ZL9ThreadDST"};
  return any_of(Names, [&](StringRef name) {
    return variable.getName().starts_with(name);
  });
}

/// Those that it names, or that a caller hands it.
SmallSetVector<Value *, 8> findWritableVariables(Function &function) {
  SmallSetVector<Value *, 8> variables;
  auto search = [&](User &user) {
    for (Value *operand : user.operands())
      if (isa<Constant>(operand))
        if (auto *found =
                dyn_cast<GlobalVariable>(getUnderlyingObject(operand));
            found && !found->isConstant() && !isRuntimeState(*found))
          variables.insert(found);
  };
  for (Instruction &instruction : instructions(function))
    search(instruction);
  for (User *user : function.users())
    if (isa<CallBase>(user))
      search(*user);
  return variables;
}

void hide(Value *object, BasicBlock::iterator place) {
  WARPSTACK_TRACE(NumHidden, place->getFunction()->getName());
  IRBuilder<> builder(place->getParent(), place);
  builder
      .CreateCall(place->getModule()->getOrInsertFunction(CalleeName,
                                                          builder.getVoidTy()),
                  {}, OperandBundleDef(BundleName, object))
      ->setDoesNotAccessMemory();
}

} // namespace

void hideObjects(Function &function, const TargetLibraryInfo &library) {
  for (Value *variable : findWritableVariables(function))
    hide(variable, function.getEntryBlock().begin());
  for (Instruction &instruction : instructions(function))
    if (isa<AllocaInst>(instruction) || isNoAliasCall(&instruction) ||
        isAllocationFn(&instruction, &library))
      if (auto next = instruction.getInsertionPointAfterDef())
        hide(&instruction, *next);
}

void revealObjects(Module &module) {
  Function *callee = module.getFunction(CalleeName);
  if (!callee)
    return;
  for (User *user : make_early_inc_range(callee->users()))
    if (auto *call = cast<CallBase>(user); call->getOperandBundle(BundleName))
      call->eraseFromParent();
  if (callee->use_empty())
    callee->eraseFromParent();
}

} // namespace warpstack
