// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How the back ends lay out a kernel's arguments. The tools use this too.
#pragma once

#include "llvm/IR/Module.h"

namespace warpstack {

struct ArgumentPlace {
  uint64_t bytes;
  llvm::Align alignment;
};

inline llvm::Type *passedType(const llvm::Argument &argument) {
  llvm::Type *inMemory = argument.getPointeeInMemoryValueType();
  return inMemory ? inMemory : argument.getType();
}

inline ArgumentPlace placeOf(const llvm::Argument &argument) {
  const llvm::DataLayout &layout =
      argument.getParent()->getParent()->getDataLayout();
  llvm::Type *type = passedType(argument);
  llvm::Align alignment = layout.getABITypeAlign(type);
  // AMDGCN passes structures by reference, and lets a packed one have less.
  if (argument.hasByRefAttr())
    alignment = argument.getParamAlign().value_or(alignment);
  else if (argument.hasPointeeInMemoryValueAttr())
    alignment = std::max(alignment, argument.getParamAlign().valueOrOne());
  return {layout.getTypeAllocSize(type), alignment};
}

} // namespace warpstack
