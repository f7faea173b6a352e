// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sizes that cannot wrap around. One too large to represent becomes the largest
// there is, which no stack check passes.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace warpstack {

llvm::Value *multiplySaturating(llvm::IRBuilderBase &builder, llvm::Value *left,
                                llvm::Value *right);

/// Recomputes an array's size as the front end wrote it. That arithmetic is
/// marked as never wrapping, but a bad length makes it wrap all the same.
llvm::Value *rebuildSaturating(llvm::IRBuilderBase &builder, llvm::Value *size);

/// What to allocate so that alignPointerUp still leaves `bytes`.
llvm::Value *addAlignmentSlack(llvm::IRBuilderBase &builder, llvm::Value *bytes,
                               llvm::Align alignment);

/// `pointer` already has the stack's alignment.
llvm::Value *alignPointerUp(llvm::IRBuilderBase &builder, llvm::Value *pointer,
                            llvm::Align alignment);

/// The size, or the largest number of that many bits if that is less.
llvm::Value *clampToBits(llvm::IRBuilderBase &builder, llvm::Value *size,
                         unsigned bits);

} // namespace warpstack
