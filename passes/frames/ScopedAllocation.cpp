// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/frames/ScopedAllocation.h"

#include "entry-abi/Entry.h"
#include "passes/support/SizeArithmetic.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace warpstack {
namespace {

constexpr char OpenMpAllocate[] = "__kmpc_alloc_shared";
constexpr char OpenMpRelease[] = "__kmpc_free_shared";
// A device link without the plugin fails on these names, so they say why.
constexpr char MarkerAllocate[] = "__warpstack_plugin_must_run_in_device_link";
constexpr char MarkerRelease[] = "__warpstack_release";

/// The OpenMP optimizer puts a main thread's locals in shared memory, however
/// large, and ptxas then refuses the kernel. A function may leave it this much.
constexpr uint64_t SharedMemoryBudget = 16 * 1024;

CallInst *asCallTo(Value *value, StringRef first, StringRef second,
                   unsigned arguments) {
  auto *call = dyn_cast<CallInst>(value);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || (callee->getName() != first && callee->getName() != second) ||
      call->arg_size() != arguments)
    return nullptr;
  return call;
}

FunctionCallee declareMarker(Module &module, StringRef name, FunctionType *type,
                             MemoryEffects effects) {
  FunctionCallee callee = module.getOrInsertFunction(name, type);
  auto *marker = cast<Function>(callee.getCallee());
  marker->setMemoryEffects(effects);
  for (Attribute::AttrKind kind : {Attribute::NoUnwind, Attribute::WillReturn,
                                   Attribute::NoSync, Attribute::NoCallback})
    marker->addFnAttr(kind);
  // Keeps the optimizer's specialised state machines.
  marker->addFnAttr("llvm.assume", "omp_no_openmp");
  if (type->getReturnType()->isPointerTy())
    marker->addRetAttr(Attribute::NoAlias);
  return callee;
}

//   block = allocate(bytes + alignment - 16);
//   pointer = alignUp(block, alignment);
//   ...
//   release(block, bytes + alignment - 16);
void replaceWithMarkers(CallInst &allocation) {
  Module &module = *allocation.getModule();
  IRBuilder<> builder(&allocation);
  Align alignment = allocation.getRetAlign().valueOrOne();
  Value *bytes = addAlignmentSlack(
      builder, rebuildSaturating(builder, allocation.getArgOperand(0)),
      alignment);
  CallInst *block = builder.CreateCall(
      declareMarker(module, MarkerAllocate, allocation.getFunctionType(),
                    MemoryEffects::inaccessibleMemOnly()),
      bytes);
  block->addRetAttr(Attribute::getWithAlignment(module.getContext(),
                                                Align(abi::StackAlignment)));
  block->takeName(&allocation);
  Value *pointer = alignPointerUp(builder, block, alignment);

  for (User *user : make_early_inc_range(allocation.users()))
    if (CallInst *release = asScopedRelease(user)) {
      builder.SetInsertPoint(release);
      builder.CreateCall(
          declareMarker(module, MarkerRelease, release->getFunctionType(),
                        MemoryEffects::inaccessibleOrArgMemOnly()),
          {block, bytes});
      release->eraseFromParent();
    }
  allocation.replaceAllUsesWith(pointer);
  allocation.eraseFromParent();
}

/// The optimizer turns one of variable size into an alloca that is never
/// released, so a loop around it would use up the stack.
std::vector<CallInst *> findMishandled(Function &allocate) {
  std::vector<CallInst *> mishandled;
  MapVector<Function *, std::vector<std::pair<uint64_t, CallInst *>>> fixed;
  for (User *user : allocate.users()) {
    CallInst *call = asScopedAllocation(user);
    if (!call)
      continue;
    if (auto *bytes = dyn_cast<ConstantInt>(call->getArgOperand(0)))
      fixed[call->getFunction()].emplace_back(bytes->getZExtValue(), call);
    else
      mishandled.push_back(call);
  }
  for (auto &[function, calls] : fixed) {
    stable_sort(calls, less_first());
    uint64_t total = 0;
    for (auto [bytes, call] : calls) {
      total = SaturatingAdd(total, bytes);
      if (total > SharedMemoryBudget)
        mishandled.push_back(call);
    }
  }
  return mishandled;
}

/// Clang allocates a constructor's locals again in the variant that only calls
/// the other.
void removeUnusedAllocations(Function &allocate) {
  for (User *user : to_vector(allocate.users())) {
    CallInst *allocation = asScopedAllocation(user);
    if (!allocation || !all_of(allocation->users(), asScopedRelease))
      continue;
    for (User *release : to_vector(allocation->users()))
      cast<CallInst>(release)->eraseFromParent();
    allocation->eraseFromParent();
  }
}

/// The mark `tail` says that a call touches no alloca. The optimizer leaves it
/// on the calls that use an allocation when it turns that into one.
void forbidTailCalls(Function &allocate) {
  SmallPtrSet<Function *, 8> callers;
  for (User *user : allocate.users())
    if (CallInst *allocation = asScopedAllocation(user);
        allocation && callers.insert(allocation->getFunction()).second)
      for (Instruction &instruction : instructions(allocation->getFunction()))
        if (auto *call = dyn_cast<CallInst>(&instruction);
            call && !call->isMustTailCall())
          call->setTailCallKind(CallInst::TCK_NoTail);
}

} // namespace

CallInst *asScopedAllocation(Value *value) {
  return asCallTo(value, OpenMpAllocate, MarkerAllocate, 1);
}

CallInst *asScopedRelease(Value *value) {
  return asCallTo(value, OpenMpRelease, MarkerRelease, 2);
}

bool isScopedAllocationFunction(const Function &function) {
  return is_contained<StringRef>(
      {OpenMpAllocate, OpenMpRelease, MarkerAllocate, MarkerRelease},
      function.getName());
}

bool isOpenMpAllocation(const CallInst &allocation) {
  return allocation.getCalledFunction()->getName() == OpenMpAllocate;
}

void protectScopedAllocations(Module &module) {
  for (const char *name : {OpenMpAllocate, OpenMpRelease}) {
    Function *function = module.getFunction(name);
    if (!function || function->isDeclaration())
      continue;
    function->deleteBody();
    forbidTailCalls(*function);
    function->setComdat(nullptr);
    // What was inferred from the body, such as an unused pointer, is now false.
    function->setAttributes({});
    function->addFnAttr(Attribute::NoUnwind);
    function->addFnAttr(Attribute::NoSync);
  }
  Function *allocate = module.getFunction(OpenMpAllocate);
  if (!allocate)
    return;
  removeUnusedAllocations(*allocate);
  for (CallInst *call : findMishandled(*allocate))
    replaceWithMarkers(*call);
}

void removeScopedAllocationFunctions(Module &module) {
  for (Function &function : make_early_inc_range(module))
    if (isScopedAllocationFunction(function) && function.use_empty() &&
        function.isDeclaration())
      function.eraseFromParent();
}

} // namespace warpstack
