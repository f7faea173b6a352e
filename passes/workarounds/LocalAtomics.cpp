// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The hardware stack takes no atomic operation, and the back ends emit one all
// the same where they cannot see that its address is a local's. No other thread
// can reach such a local, so plain accesses do:
//
//   if (isOnHardwareStack(p)) old = *p, *p = old + n;
//   else old = atomic_fetch_add(p, n);
#include "passes/support/Compat.h"
#include "passes/support/Trace.h"
#include "passes/support/WholeProgram.h"
#include "passes/workarounds/Passes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-local-atomics"
STATISTIC(NumSplit, "Atomic operations that now test their address");

namespace warpstack {
namespace {

/// Null unless it is an atomic access through a generic pointer.
Value *atomicAddress(Instruction &instruction) {
  if (!instruction.isAtomic() || isa<FenceInst>(instruction))
    return nullptr;
  Value *address = instruction.getOperand(isa<StoreInst>(instruction));
  return address->getType()->getPointerAddressSpace() == 0 ? address : nullptr;
}

/// Follows a pointer back, through calls, to where it may come from.
class Origins {
public:
  Origins(Module &module, const Target &target) {
    for (Function *kernel : target.kernels(module))
      kernels.insert(kernel);
    mayLoadLocal = any_of(module, [&](Function &function) {
      return isOpen(function) ||
             any_of(instructions(function), [](Instruction &instruction) {
               return isa<AllocaInst>(instruction) &&
                      mayBeCaptured(instruction);
             });
    });
  }

  bool mayBeLocal(const Value &address) {
    SmallPtrSet<const Value *, 8> seen;
    SmallVector<const Value *> work = {&address};
    while (!work.empty()) {
      SmallVector<const Value *> objects;
      getUnderlyingObjects(work.pop_back_val(), objects, nullptr, 0);
      for (const Value *object : objects)
        if (seen.insert(object).second && mayBeLocal(*object, work))
          return true;
    }
    return false;
  }

private:
  bool isKernelParameter(const Value &value) const {
    auto *parameter = dyn_cast<Argument>(&value);
    return parameter && kernels.contains(parameter->getParent());
  }

  /// Whether it comes from a structure that the host has passed by value.
  bool isFromHost(const Value &object) const {
    auto *load = dyn_cast<LoadInst>(&object);
    const Value *source =
        load ? getUnderlyingObject(load->getPointerOperand()) : &object;
    return load && isKernelParameter(*source) &&
           cast<Argument>(source)->hasPointeeInMemoryValueAttr();
  }

  /// Whether another unit may hand it a local.
  bool isOpen(const Function &function) const {
    return !isWholeProgram() && !function.isDeclaration() &&
           !function.hasLocalLinkage() && !kernels.contains(&function);
  }

  /// Or else adds what the object stands for to the work.
  bool mayBeLocal(const Value &object, SmallVectorImpl<const Value *> &work) {
    if (isa<AllocaInst>(object))
      return true;
    if (isa<Constant>(object) || isFromHost(object) ||
        object.getType()->getPointerAddressSpace() == GlobalAddressSpace)
      return false;
    auto *parameter = dyn_cast<Argument>(&object);
    if (!parameter)
      return mayLoadLocal;
    const Function &function = *parameter->getParent();
    if (parameter->hasByValAttr())
      return true;
    if (isKernelParameter(*parameter))
      return false;
    if (isOpen(function) || function.hasAddressTaken())
      return true;
    for (const User *user : function.users())
      if (auto *call = dyn_cast<CallBase>(user))
        work.push_back(call->getArgOperand(parameter->getArgNo()));
    return false;
  }

  SmallPtrSet<const Function *, 8> kernels;
  bool mayLoadLocal = false;
};

void makePlain(Instruction &atomic) {
  if (auto *update = dyn_cast<AtomicRMWInst>(&atomic))
    lowerAtomicRMWInst(update);
  else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&atomic))
    lowerAtomicCmpXchgInst(exchange);
  else if (auto *load = dyn_cast<LoadInst>(&atomic))
    load->setAtomic(AtomicOrdering::NotAtomic);
  else
    cast<StoreInst>(atomic).setAtomic(AtomicOrdering::NotAtomic);
}

void testAddress(Instruction &atomic) {
  WARPSTACK_TRACE(NumSplit, atomic.getFunction()->getName() << ":" << atomic);
  IRBuilder<> builder(&atomic);
  Intrinsic::ID test = Triple(atomic.getModule()->getTargetTriple()).isNVPTX()
                           ? Intrinsic::ID(Intrinsic::nvvm_isspacep_local)
                           : Intrinsic::ID(Intrinsic::amdgcn_is_private);
  Instruction *ifLocal = nullptr;
  Instruction *ifNot = nullptr;
  SplitBlockAndInsertIfThenElse(
      builder.CreateIntrinsic(builder.getInt1Ty(), test,
                              {atomicAddress(atomic)}),
      atomic.getIterator(), &ifLocal, &ifNot);
  Instruction *plain = atomic.clone();
  plain->dropUnknownNonDebugMetadata();
  plain->insertInto(ifLocal->getParent(), ifLocal->getIterator());
  if (!atomic.use_empty()) {
    PHINode *result = IRBuilder<>(&atomic).CreatePHI(atomic.getType(), 2);
    atomic.replaceAllUsesWith(result);
    result->addIncoming(plain, ifLocal->getParent());
    result->addIncoming(&atomic, ifNot->getParent());
  }
  atomic.moveBefore(*ifNot->getParent(), ifNot->getIterator());
  makePlain(*plain);
}

} // namespace

void allowLocalAtomics(Module &module, const Target &target) {
  Origins origins(module, target);
  std::vector<Instruction *> atomics;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (Value *address = atomicAddress(instruction);
          address && origins.mayBeLocal(*address))
        atomics.push_back(&instruction);
  for (Instruction *atomic : atomics)
    testAddress(*atomic);
}

} // namespace warpstack
