// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMP's optimizer may assume that a function does not recurse as it looks
// for the stores to a local, and not look again once it knows better. It then
// misses what a deeper call of that function wrote, such as a returned
// structure. It leaves a local alone that has a use it does not understand:
//
//   call void @llvm.sideeffect() [ "deopt"(ptr %local) ]
//
// That kind of bundle neither captures nor writes its operand.
#include "passes/frames/Prepare.h"
#include "passes/frames/ScopedAllocation.h"
#include "passes/support/Trace.h"
#include "passes/support/WholeProgram.h"
#include "passes/workarounds/Passes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-recursive-writes"
STATISTIC(NumShielded, "Addresses of locals that a recursion is given");

namespace warpstack {
namespace {

/// Looks through the variables in which unoptimized code keeps its pointers.
bool mayBeLocal(Value *pointer) {
  SetVector<const Value *> seen;
  seen.insert(pointer);
  for (size_t next = 0; next < seen.size(); ++next) {
    const Value *object = getUnderlyingObject(seen[next], /*MaxLookup=*/0);
    if (isa<AllocaInst>(object) ||
        asScopedAllocation(const_cast<Value *>(object)))
      return true;
    if (const auto *phi = dyn_cast<PHINode>(object))
      seen.insert(phi->value_op_begin(), phi->value_op_end());
    if (const auto *choice = dyn_cast<SelectInst>(object))
      seen.insert(std::next(choice->value_op_begin()), choice->value_op_end());
    if (const auto *load = dyn_cast<LoadInst>(object);
        load && isa<AllocaInst>(load->getPointerOperand()->stripPointerCasts()))
      for (const User *user : load->getPointerOperand()->users())
        if (const auto *store = dyn_cast<StoreInst>(user))
          seen.insert(store->getValueOperand());
  }
  return false;
}

/// The pointers that the instruction may hand to a deeper call in the cycle.
SmallVector<Value *> handedOn(Instruction &instruction,
                              const DenseSet<const Function *> &cycle) {
  SmallVector<Value *> values;
  if (auto *store = dyn_cast<StoreInst>(&instruction);
      store && isa<GlobalValue>(getUnderlyingObject(store->getOperand(1))))
    values.push_back(store->getValueOperand());
  if (auto *call = dyn_cast<CallBase>(&instruction);
      call &&
      (call->isIndirectCall() || cycle.contains(call->getCalledFunction())))
    for (Use &argument : call->args())
      if (!call->isByValArgument(argument.getOperandNo()))
        values.push_back(argument);
  erase_if(values, [](Value *value) {
    return !value->getType()->isPointerTy() || !mayBeLocal(value);
  });
  return values;
}

void shield(Instruction &instruction, ArrayRef<Value *> pointers) {
  WARPSTACK_TRACE(NumShielded, instruction.getFunction()->getName());
  IRBuilder<> builder(&instruction);
  FunctionCallee mark = instruction.getModule()->getOrInsertFunction(
      Intrinsic::getName(Intrinsic::sideeffect), builder.getVoidTy());
  builder.CreateCall(mark, {}, OperandBundleDef("deopt", pointers));
}

} // namespace

void shieldRecursiveLocals(Module &module, const Target &target, Scope scope) {
  if (!isOpenMp(module))
    return;
  CallGraph graph(module, target, scope);
  for (const Component &component :
       graph.components(EdgeKind::MatchingPointer)) {
    if (!component.isCycle)
      continue;
    DenseSet<const Function *> cycle;
    for (const CallNode *node : component.nodes)
      if (node->function)
        cycle.insert(node->function);
    for (const CallNode *node : component.nodes)
      if (node->function && !isOpenMpRuntime(*node->function))
        for (Instruction &instruction : instructions(*node->function))
          if (SmallVector<Value *> pointers = handedOn(instruction, cycle);
              !pointers.empty())
            shield(instruction, pointers);
  }
}

void dropShields(Module &module) {
  if (Function *mark =
          module.getFunction(Intrinsic::getName(Intrinsic::sideeffect)))
    for (User *user : make_early_inc_range(mark->users()))
      if (auto *call = cast<CallInst>(user); call->hasOperandBundles())
        call->eraseFromParent();
}

} // namespace warpstack
