// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/recursion/PointerCycles.h"

#include "passes/frames/Prepare.h"
#include "passes/support/Signatures.h"
#include "passes/support/Trace.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-pointer-cycles"
STATISTIC(NumResolved, "Calls through pointers that test for their targets");

namespace warpstack {
namespace {

/// The back ends would take minutes over a larger loop.
constexpr size_t MostInstructions = 20'000;
/// With more direct calls than this, the pointers' calls share their tests.
constexpr size_t MostCopies = 32;

/// The calls of one type in a cycle, and its functions that they may reach.
struct Pointer {
  std::vector<CallInst *> calls;
  std::vector<Function *> targets;
};

bool canBecomeLoop(const Component &cycle) {
  for (const CallNode *node : cycle.nodes) {
    const Function *function = node->function;
    if (!function)
      continue;
    if (isOpenMpRuntime(*function) || function->isVarArg() ||
        function->isInterposable() || node->isLowered)
      return false;
  }
  return cycle.instructionCount() <= MostInstructions;
}

MapVector<FunctionType *, Pointer> findPointers(const Component &cycle) {
  MapVector<FunctionType *, Pointer> pointers;
  for (const CallNode *node : cycle.nodes) {
    if (!node->function) {
      for (auto [kind, target] : node->edges)
        if (is_contained(cycle.nodes, target))
          pointers[target->function->getFunctionType()].targets.push_back(
              target->function);
      continue;
    }
    for (Instruction &instruction : instructions(*node->function))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && call->isIndirectCall())
        pointers[call->getFunctionType()].calls.push_back(call);
  }
  return pointers;
}

/// Sends the calls to a new function, and returns its one call:
///   result through(arguments..., pointer) { return pointer(arguments...); }
CallInst *shareCalls(ArrayRef<CallInst *> calls) {
  CallInst &model = *calls.front();
  SmallVector<Type *> parameters(model.getFunctionType()->params());
  parameters.push_back(model.getCalledOperand()->getType());
  Function *through = Function::Create(
      FunctionType::get(model.getType(), parameters, false),
      GlobalValue::InternalLinkage, "call_through_pointer", model.getModule());
  copyProcessor(*model.getFunction(), *through);
  IRBuilder<> builder(BasicBlock::Create(model.getContext(), "", through));
  auto arguments = to_vector_of<Value *>(make_pointer_range(through->args()));
  Value *pointer = arguments.pop_back_val();
  CallInst *shared =
      builder.CreateCall(model.getFunctionType(), pointer, arguments);
  shared->setAttributes(model.getAttributes());
  shared->getType()->isVoidTy() ? builder.CreateRetVoid()
                                : builder.CreateRet(shared);

  for (CallInst *call : calls) {
    SmallVector<Value *> passed(call->args());
    passed.push_back(call->getCalledOperand());
    call->replaceAllUsesWith(IRBuilder<>(call).CreateCall(through, passed));
    call->eraseFromParent();
  }
  return shared;
}

void resolve(const Pointer &pointer) {
  // Attributes say how arguments are passed, and what is known of them.
  MapVector<AttributeList, std::vector<CallInst *>> alike;
  for (CallInst *call : pointer.calls) {
    // On AMD a table of virtual functions has pointers of another address
    // space.
    call->setCalledOperand(IRBuilder<>(call).CreateAddrSpaceCast(
        call->getCalledOperand(), pointer.targets.front()->getType()));
    alike[call->getAttributes()].push_back(call);
  }
  for (auto &[attributes, calls] : alike) {
    if (calls.size() > 1 &&
        pointer.calls.size() * pointer.targets.size() > MostCopies)
      calls = {shareCalls(calls)};
    for (CallInst *call : calls) {
      WARPSTACK_TRACE(NumResolved, call->getFunction()->getName()
                                       << ":" << *call);
      call->setTailCallKind(CallInst::TCK_None);
      for (Function *target : pointer.targets)
        promoteCallWithIfThenElse(*call, target);
      call->setMetadata(LeavesCycleMetadata,
                        MDNode::get(call->getContext(), {}));
    }
  }
}

} // namespace

void resolvePointerCycles(Module &module, const Target &target, Scope scope) {
  CallGraph graph(module, target, scope);
  for (const Component &cycle : graph.components(EdgeKind::MatchingPointer))
    if (cycle.isCycle && canBecomeLoop(cycle))
      for (const auto &[type, pointer] : findPointers(cycle))
        if (!pointer.targets.empty())
          resolve(pointer);
}

} // namespace warpstack
