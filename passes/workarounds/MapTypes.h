// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What Clang's host code tells libomptarget of a region's arguments.
#pragma once

#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace warpstack {

/// Null unless it is a table with a word for each argument of some construct.
inline const llvm::ConstantDataArray *asMapTypes(const llvm::Value *value) {
  const auto *table = llvm::dyn_cast<llvm::GlobalVariable>(value);
  return table && table->getName().starts_with(".offload_maptypes")
             ? llvm::dyn_cast<llvm::ConstantDataArray>(table->getInitializer())
             : nullptr;
}

/// The arguments that are firstprivate, and given by address.
inline llvm::SmallVector<unsigned>
findCopiedArguments(const llvm::ConstantDataArray *types) {
  using enum llvm::omp::OpenMPOffloadMappingFlags;
  constexpr auto Copied = static_cast<uint64_t>(OMP_MAP_PRIVATE) |
                          static_cast<uint64_t>(OMP_MAP_TO);
  llvm::SmallVector<unsigned> copied;
  for (unsigned index = 0; types && index < types->getNumElements(); ++index)
    if ((types->getElementAsInteger(index) & Copied) == Copied)
      copied.push_back(index);
  return copied;
}

/// The calls of a function of the OpenMP runtimes.
inline llvm::SmallVector<llvm::CallBase *> findCalls(llvm::Module &module,
                                                     llvm::StringRef name) {
  llvm::SmallVector<llvm::CallBase *> calls;
  if (llvm::Function *callee = module.getFunction(name))
    for (llvm::User *user : callee->users())
      if (auto *call = llvm::dyn_cast<llvm::CallBase>(user);
          call && call->getCalledFunction() == callee && !call->arg_empty())
        calls.push_back(call);
  return calls;
}

} // namespace warpstack
