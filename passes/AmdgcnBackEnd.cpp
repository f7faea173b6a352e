// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/AmdgcnBackEnd.h"

#include "passes/Compat.h"
#include "passes/LoopShape.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <mutex>

using namespace llvm;

namespace warpstack {
namespace {

constexpr char PinnedSpills[] = "amdgpu-prealloc-sgpr-spill-vgprs";
constexpr char LongestClause[] = "amdgpu-max-memory-clause";
/// Lasts through links and splits, to whichever process runs the back end.
constexpr char NeedsOptions[] = "warpstack-needs-register-options";

/// For what only an option of the process can do. The user's own value stands.
void setOption(StringRef name, StringRef value) {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  cl::Option *option = cl::getRegisteredOptions().lookup(name);
  if (option && option->getNumOccurrences() == 0)
    option->addOccurrence(0, name, value);
}

/// A link has given addresses to the group variables that kernels can reach.
/// The back end takes our trap for a call to any function, and would refuse
/// the module if it then found the others.
void dropUnreachableGroupVariables(Module &module) {
  bool isLaidOut = false;
  std::vector<GlobalVariable *> unplaced;
  for (GlobalVariable &variable : module.globals()) {
    if (variable.getAddressSpace() != AMDGPUAS::LOCAL_ADDRESS)
      continue;
    if (variable.isAbsoluteSymbolRef())
      isLaidOut = true;
    else if (variable.hasInitializer())
      unplaced.push_back(&variable);
  }
  if (!isLaidOut)
    return;
  removeFromUsedLists(module, [&](Constant *used) {
    return is_contained(unplaced, used->stripPointerCasts());
  });
  for (GlobalVariable *variable : unplaced)
    variable->replaceAllUsesWith(PoisonValue::get(variable->getType()));
}

} // namespace

void avoidBackEndFaults(Module &module, ArrayRef<Function *> changed) {
  if (changed.empty() || !Triple(module.getTargetTriple()).isAMDGCN())
    return;
  dropUnreachableGroupVariables(module);
  for (Function *function : changed) {
    shapeLoops(*function);
    function->addFnAttr(NeedsOptions);
    // The coalescer may mark a live part of a wide register as undefined. The
    // pass that forms clauses works out liveness anew, and believes that.
    function->addFnAttr(LongestClause, "1");
    // Checks add calls and spills, so spilled scalars must stay in registers
    // that calls preserve.
    if (MovesScalarSpills)
      function->addFnAttr(PinnedSpills);
  }
}

void removeDeadCalls(Module &module) {
  if (!CrashesOnOrphans || !Triple(module.getTargetTriple()).isAMDGCN())
    return;
  SetVector<Function *> callees;
  auto noteCallee = [&](Value *value) {
    if (auto *call = dyn_cast<CallBase>(value);
        call && call->getCalledFunction())
      callees.insert(call->getCalledFunction());
  };
  SmallVector<WeakTrackingVH> dead;
  for (Function &function : module)
    if (!function.hasOptNone())
      for (Instruction &instruction : instructions(function))
        if (isInstructionTriviallyDead(&instruction))
          dead.emplace_back(&instruction);
  RecursivelyDeleteTriviallyDeadInstructions(dead, nullptr, nullptr,
                                             noteCallee);
  while (!callees.empty()) {
    Function *callee = callees.pop_back_val();
    if (!callee->hasLocalLinkage() || !callee->use_empty())
      continue;
    for (Instruction &instruction : instructions(*callee))
      noteCallee(&instruction);
    callee->eraseFromParent();
  }
}

void setRegisterOptions(const Module &module) {
  if (none_of(module, [](const Function &function) {
        return function.hasFnAttribute(NeedsOptions);
      }))
    return;
  // The allocator of -O0 gives each value of a recursion's loop its own stack
  // slot, far more than a guard allows for, and loses some where lanes diverge.
  setOption("optimize-regalloc", "true");
  // Allocation across calls may leave no register that they preserve.
  setOption("enable-ipra", "false");
  // A split leaves a scalar copy at the start of a block. Vector copies then go
  // before it, and so before the instruction that brings the block's lanes
  // back.
  setOption("sgpr-regalloc", "basic");
}

} // namespace warpstack
