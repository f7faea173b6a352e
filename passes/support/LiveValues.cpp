// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/support/LiveValues.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace warpstack {
namespace {

/// Where the use needs its value: for a phi, at the end of the incoming block.
Instruction *pointOfUse(const Use &use) {
  if (auto *phi = dyn_cast<PHINode>(use.getUser()))
    return phi->getIncomingBlock(use)->getTerminator();
  return cast<Instruction>(use.getUser());
}

bool isConstantOffset(const User &user) {
  auto *offset = dyn_cast<GetElementPtrInst>(&user);
  return isa<AddrSpaceCastInst>(user) ||
         (offset && offset->hasAllConstantIndices());
}

} // namespace

void findLiveValues(Function &function, LiveValues &live) {
  for (Instruction &value : instructions(function)) {
    if (isa<AllocaInst>(value))
      continue;
    // Walk back from the uses to the definition.
    SmallPtrSet<BasicBlock *, 16> seen = {value.getParent()};
    SmallVector<BasicBlock *> pending;
    for (const Use &use : value.uses())
      pending.push_back(pointOfUse(use)->getParent());
    while (!pending.empty()) {
      BasicBlock *block = pending.pop_back_val();
      if (!seen.insert(block).second)
        continue;
      if (auto found = live.find(block); found != live.end())
        found->second.push_back(&value);
      append_range(pending, predecessors(block));
    }
  }
}

void recomputeAddressesAtUses(Value &base) {
  for (User *user : to_vector(base.users())) {
    if (!isConstantOffset(*user))
      continue;
    auto *address = cast<Instruction>(user);
    recomputeAddressesAtUses(*address);
    repeatAtUses(*address);
  }
}

void repeatAtUses(Instruction &value) {
  // A phi must have one value for each block, however many edges it has.
  SmallDenseMap<Instruction *, Instruction *> copies;
  for (Use &use : make_early_inc_range(value.uses())) {
    Instruction *point = pointOfUse(use);
    Instruction *&copy = copies[point];
    if (!copy) {
      copy = value.clone();
      copy->insertInto(point->getParent(), point->getIterator());
    }
    use.set(copy);
  }
}

AllocaInst *addVariable(Function &function, Type *type, const Twine &name) {
  BasicBlock &entry = function.getEntryBlock();
  return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
}

void promoteVariables(Function &function) {
  std::vector<AllocaInst *> promotable;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *variable = dyn_cast<AllocaInst>(&instruction))
      if (isAllocaPromotable(variable))
        promotable.push_back(variable);
  DominatorTree dominators(function);
  PromoteMemToReg(promotable, dominators);
}

} // namespace warpstack
