// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/frames/GenericCallees.h"

#include "passes/frames/FrameSurvey.h"
#include "passes/frames/LocalCasts.h"
#include "passes/frames/PrivatePointers.h"
#include "passes/support/Diagnostics.h"
#include "passes/support/Signatures.h"
#include "passes/support/Trace.h"
#include "passes/targets/Target.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-generic-callees"
STATISTIC(NumExposed, "Functions that may be given a moved local");

namespace warpstack {
namespace {

using Functions = SetVector<Function *>;

/// Whether it passes a globalized local, or a block of the heap, as private.
bool narrowsAllocation(const Function &function) {
  return any_of(instructions(function), [&](const Instruction &instruction) {
    return isa<AddrSpaceCastInst>(instruction) &&
           isPrivatePointer(*instruction.getType(), *function.getParent()) &&
           isa<CallInst>(getUnderlyingObject(&instruction));
  });
}

/// Those whose locals may move, and all that they may call.
Functions findExposed(const CallGraph &graph) {
  SetVector<const CallNode *> reached;
  for (const Component &component : graph.components(EdgeKind::Direct))
    for (const CallNode *node : component.nodes)
      if (node->function &&
          (component.isCycle || mayMoveLocals(*node->function) ||
           narrowsAllocation(*node->function)))
        reached.insert(node);

  Functions functions;
  for (size_t next = 0; next < reached.size(); ++next) {
    if (reached[next]->function)
      functions.insert(reached[next]->function);
    for (auto [kind, callee] : reached[next]->edges)
      reached.insert(callee);
  }
  return functions;
}

bool isPrivate(const Argument &parameter) {
  return isPrivatePointer(*parameter.getType(),
                          *parameter.getParent()->getParent());
}

/// Those with private parameters that can all become generic.
Functions findWidenable(const Functions &exposed) {
  Functions widenable;
  for (Function *function : exposed)
    if (any_of(function->args(), isPrivate) && !function->isVarArg() &&
        !function->isInterposable() &&
        none_of(function->args(), std::mem_fn(&Argument::hasByValAttr)))
      widenable.insert(function);

  auto isWidened = [&](const CallBase &call) {
    return widenable.contains(directCallee(call));
  };
  auto escapes = [&](const Argument &parameter) {
    return isPrivate(parameter) &&
           !findPrivateEscape(parameter, isWidened).empty();
  };
  for (bool changed = true; std::exchange(changed, false);)
    for (Function *function : to_vector(widenable))
      if (any_of(function->args(), escapes))
        changed = widenable.remove(function);
  return widenable;
}

/// Returns the function that now has the body. Callers that are not known
/// still find the old signature.
Function &widenParameters(Function &function) {
  SmallVector<Type *> types;
  for (const Argument &parameter : function.args())
    types.push_back(isPrivate(parameter)
                        ? PointerType::get(function.getContext(), 0)
                        : parameter.getType());
  Function &body = moveBodyCasting(function, types);
  body.setLinkage(GlobalValue::InternalLinkage);
  defineAsForwarder(function, &function);

  for (User *user : to_vector(function.users())) {
    auto *call = dyn_cast<CallInst>(user);
    if (!call || call->getCalledFunction() != &function)
      continue;
    IRBuilder<> builder(call);
    for (auto [argument, type] : zip(call->args(), types))
      if (argument->getType() != type)
        argument.set(builder.CreateAddrSpaceCast(argument, type));
    call->setCalledFunction(&body);
  }
  if (function.hasLocalLinkage() && function.use_empty()) {
    body.takeName(&function);
    function.eraseFromParent();
  } else {
    body.setName(function.getName() + ".generic");
  }
  return body;
}

/// The survey keeps such a local on the hardware stack.
bool pointsToOwnLocal(const Value &pointer) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(&pointer, objects, nullptr, /*MaxLookup=*/0);
  return all_of(objects, IsaPred<AllocaInst, Constant>);
}

bool removeCastsToPrivate(Function &function) {
  SmallVector<WeakVH> casts;
  for (Instruction &instruction : instructions(function))
    if (isa<AddrSpaceCastInst>(instruction) &&
        isPrivatePointer(*instruction.getType(), *function.getParent()))
      casts.emplace_back(&instruction);

  bool succeeded = true;
  for (Value *value : casts) {
    auto *narrow = cast_or_null<Instruction>(value);
    if (!narrow)
      continue;
    std::string how = findPrivateEscape(*narrow);
    if (how.empty()) {
      // The optimizer joins casts, so it may come straight from group memory.
      IRBuilder<> builder(narrow);
      replacePrivatePointer(*narrow,
                            *builder.CreateAddrSpaceCast(narrow->getOperand(0),
                                                         builder.getPtrTy()));
    } else if (!pointsToOwnLocal(*narrow)) {
      reportError(*narrow, "this pointer may lead to the soft stack, but it "
                           "is cast to a private pointer, which " +
                               how);
      succeeded = false;
    }
  }
  return succeeded;
}

/// The optimizer notes on a generic access the address spaces that it cannot be
/// in.
void allowGlobalMemory(Function &function) {
  unsigned kind = function.getContext().getMDKindID("noalias.addrspace");
  for (Instruction &instruction : instructions(function))
    if (const MDNode *excluded = instruction.getMetadata(kind))
      if (getConstantRangeFromMetadata(*excluded).contains(
              APInt(32, GlobalAddressSpace)))
        instruction.setMetadata(kind, nullptr);
}

} // namespace

void makeCalleesGeneric(Module &module, const Target &target, Scope scope) {
  Functions exposed = findExposed(CallGraph(module, target, scope));
  if (module.getDataLayout().getAllocaAddrSpace() == 0) {
    for (Function *function : exposed) {
      bypassCastsToLocal(*function);
      allowGlobalMemory(*function);
    }
    return;
  }
  Functions widenable = findWidenable(exposed);
  std::vector<Function *> bodies;
  for (Function *function : exposed)
    bodies.push_back(widenable.contains(function) ? &widenParameters(*function)
                                                  : function);

  // Any caller may now reach its private memory through a generic pointer.
  if (!widenable.empty())
    for (Function &function : module)
      function.removeFnAttr("amdgpu-no-flat-scratch-init");

  for (Function *body : bodies) {
    WARPSTACK_TRACE(NumExposed, body->getName());
    removeCastsToPrivate(*body);
    bypassCastsToLocal(*body);
    allowGlobalMemory(*body);
  }
}

} // namespace warpstack
