// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace warpstack {

/// A copy of an integer that no pass on IR removes or sees through, and that
/// costs no instruction.
inline llvm::Value *createOpaqueCopy(llvm::IRBuilderBase &builder,
                                     llvm::Value *value) {
  llvm::Value *noText = llvm::Constant::getNullValue(builder.getPtrTy());
  return builder.CreateIntrinsic(value->getType(), llvm::Intrinsic::annotation,
                                 {value, noText, noText, builder.getInt32(0)});
}

} // namespace warpstack
