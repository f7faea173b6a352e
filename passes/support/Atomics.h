// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The order of any kind of atomic instruction.
#pragma once

#include "llvm/IR/Instructions.h"

namespace warpstack {

inline llvm::AtomicOrdering orderingOf(const llvm::Instruction &instruction) {
  if (auto *fence = dyn_cast<llvm::FenceInst>(&instruction))
    return fence->getOrdering();
  if (auto *load = dyn_cast<llvm::LoadInst>(&instruction))
    return load->getOrdering();
  if (auto *store = dyn_cast<llvm::StoreInst>(&instruction))
    return store->getOrdering();
  if (auto *update = dyn_cast<llvm::AtomicRMWInst>(&instruction))
    return update->getOrdering();
  if (auto *exchange = dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    return exchange->getMergedOrdering();
  return llvm::AtomicOrdering::NotAtomic;
}

inline void setOrdering(llvm::Instruction &atomic,
                        llvm::AtomicOrdering ordering) {
  if (auto *fence = dyn_cast<llvm::FenceInst>(&atomic)) {
    fence->setOrdering(ordering);
  } else if (auto *load = dyn_cast<llvm::LoadInst>(&atomic)) {
    load->setOrdering(ordering);
  } else if (auto *store = dyn_cast<llvm::StoreInst>(&atomic)) {
    store->setOrdering(ordering);
  } else if (auto *update = dyn_cast<llvm::AtomicRMWInst>(&atomic)) {
    update->setOrdering(ordering);
  } else {
    auto &exchange = cast<llvm::AtomicCmpXchgInst>(atomic);
    exchange.setSuccessOrdering(ordering);
    exchange.setFailureOrdering(ordering);
  }
}

} // namespace warpstack
