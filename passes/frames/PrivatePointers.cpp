// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/frames/PrivatePointers.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace warpstack {
namespace {

/// Whether the result is one of its operands' addresses, perhaps with an
/// offset.
bool derivesPointer(const User &user) {
  return user.getType()->isPointerTy() &&
         isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst,
             FreezeInst>(user);
}

/// Whether there is a form of the intrinsic for every address space.
bool takesAnyPointer(const CallBase &call) {
  return isa<MemIntrinsic>(call) ||
         is_contained({Intrinsic::assume, Intrinsic::invariant_end,
                       Intrinsic::invariant_start, Intrinsic::lifetime_end,
                       Intrinsic::lifetime_start, Intrinsic::masked_load,
                       Intrinsic::masked_store, Intrinsic::objectsize,
                       Intrinsic::prefetch, Intrinsic::vacopy, Intrinsic::vaend,
                       Intrinsic::vastart, Intrinsic::var_annotation},
                      call.getIntrinsicID());
}

bool isOnlyWritten(const Value &address) {
  return all_of(address.uses(), [](const Use &use) {
    const User *user = use.getUser();
    return isa<AddrSpaceCastInst>(user)
               ? isOnlyWritten(*user)
               : isa<StoreInst>(user) && isAddressOfAccess(use);
  });
}

/// Without optimization Clang keeps a result's address so, for the debugger.
bool isDeadStore(const User &user) {
  auto *store = dyn_cast<StoreInst>(&user);
  const Value *slot =
      store ? store->getPointerOperand()->stripPointerCasts() : nullptr;
  return isa_and_nonnull<AllocaInst>(slot) && isOnlyWritten(*slot);
}

/// The optimizer subtracts and compares addresses as integers. The low half of
/// a generic address serves for that, unless it becomes a pointer again.
bool makesPrivatePointers(const Function &function) {
  return any_of(instructions(function), [&](const Instruction &instruction) {
    return isa<IntToPtrInst>(instruction) &&
           isPrivatePointer(*instruction.getType(), *function.getParent());
  });
}

std::string describeEscape(const Use &use, IsWidened isWidened) {
  const auto &user = *cast<Instruction>(use.getUser());
  if (isAddressOfAccess(use) || isa<ICmpInst>(user) || isDeadStore(user))
    return "";
  if (isa<PtrToIntInst>(user))
    return makesPrivatePointers(*user.getFunction()) ? "becomes an integer"
                                                     : "";
  if (isa<ReturnInst>(user))
    return "is returned";
  auto *call = dyn_cast<CallBase>(&user);
  if (!call)
    return user.mayWriteToMemory() ? "is stored to memory"
                                   : "is put in a vector or structure";
  if (takesAnyPointer(*call) || (isWidened && isWidened(*call)))
    return "";
  if (call->isInlineAsm())
    return "is passed to inline assembly";
  const Function *callee = call->getCalledFunction();
  return callee ? "is passed to '" + demangle(callee->getName()) + "'"
                : "is passed to a function pointer";
}

/// The debugger is told of a private address by a suffix of the expression.
void dropAddressClass(Value &pointer) {
  for (DbgVariableRecord *record : findDVRDeclares(&pointer)) {
    unsigned addressClass = 0;
    const DIExpression *rest = DIExpression::extractAddressClass(
        record->getExpression(), addressClass);
    record->setExpression(
        DIExpression::get(pointer.getContext(),
                          rest ? rest->getElements() : ArrayRef<uint64_t>()));
  }
}

/// Changes the types of a pointer and of all that is computed from it in
/// place, then mends the instructions that this leaves inconsistent.
class Widening {
public:
  explicit Widening(Instruction &root)
      : module(*root.getModule()),
        generic(PointerType::get(root.getContext(), 0)) {
    widened.insert(&root);
  }

  void run() {
    for (size_t next = 0; next < widened.size(); ++next)
      for (User *user : widened[next]->users()) {
        users.insert(cast<Instruction>(user));
        if (derivesPointer(*user) && isPrivate(*user))
          widened.insert(cast<Instruction>(user));
      }
    for (Instruction *pointer : widened) {
      dropAddressClass(*pointer);
      pointer->mutateType(generic);
    }
    for (Instruction *user : users)
      mend(*user);
  }

private:
  bool isPrivate(const Value &value) const {
    return isPrivatePointer(*value.getType(), module);
  }

  void mend(Instruction &user) {
    if (isa<AddrSpaceCastInst>(user) && user.getType() == generic) {
      user.replaceAllUsesWith(user.getOperand(0));
      user.eraseFromParent();
    } else if (isa<PHINode, SelectInst, ICmpInst>(user)) {
      for (Use &operand : user.operands())
        if (isPrivate(*operand))
          castToGeneric(operand);
    } else if (auto *call = dyn_cast<CallInst>(&user)) {
      redeclare(*call);
    } else if (isDeadStore(user) &&
               widened.contains(dyn_cast<Instruction>(user.getOperand(0)))) {
      // Its slot is now too small.
      user.eraseFromParent();
    }
  }

  /// For a pointer that stays private, where it meets one that does not.
  void castToGeneric(Use &operand) {
    auto *phi = dyn_cast<PHINode>(operand.getUser());
    if (!phi)
      return operand.set(IRBuilder<>(cast<Instruction>(operand.getUser()))
                             .CreateAddrSpaceCast(operand, generic));
    // A phi must have one value for each block, however many edges it has.
    BasicBlock *from = phi->getIncomingBlock(operand);
    phi->setIncomingValueForBlock(from,
                                  IRBuilder<>(from->getTerminator())
                                      .CreateAddrSpaceCast(operand, generic));
  }

  Module &module;
  PointerType *const generic;
  SmallSetVector<Instruction *, 16> widened, users;
};

} // namespace

bool isAddressOfAccess(const Use &use) {
  const User *user = use.getUser();
  if (isa<StoreInst>(user))
    return use.getOperandNo() == StoreInst::getPointerOperandIndex();
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst, VAArgInst>(user) &&
         use.getOperandNo() == 0;
}

void redeclare(CallInst &call) {
  SmallVector<Value *> arguments(call.args());
  CallInst *model = IRBuilder<>(&call).CreateIntrinsic(
      call.getType(), call.getIntrinsicID(), arguments);
  call.setCalledFunction(model->getCalledFunction());
  model->eraseFromParent();
}

bool isPrivatePointer(const Type &type, const Module &module) {
  unsigned space = module.getDataLayout().getAllocaAddrSpace();
  return space != 0 && type.isPointerTy() &&
         type.getPointerAddressSpace() == space;
}

std::string findPrivateEscape(const Value &pointer, IsWidened isWidened) {
  // Generic pointers are followed too, since Clang casts them back.
  SmallSetVector<const Value *, 16> derived;
  derived.insert(&pointer);
  for (size_t next = 0; next < derived.size(); ++next)
    for (const Use &use : derived[next]->uses()) {
      const auto &user = *cast<Instruction>(use.getUser());
      if (derivesPointer(user))
        derived.insert(&user);
      else if (isPrivatePointer(*use->getType(), *user.getModule()))
        if (std::string how = describeEscape(use, isWidened); !how.empty())
          return how;
    }
  return "";
}

void replacePrivatePointer(Instruction &pointer, Value &generic) {
  Widening(pointer).run();
  pointer.replaceAllUsesWith(&generic);
  pointer.eraseFromParent();
}

void makeGeneric(AllocaInst &local) {
  if (isPrivatePointer(*local.getType(), *local.getModule()))
    Widening(local).run();
}

} // namespace warpstack
