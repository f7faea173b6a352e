// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Parts of entries, as functions that kernels share.
//
// An entry takes longer to compile than a small kernel, so a module with many
// has each different part once. That costs each thread a call.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace warpstack {

class SharedParts {
public:
  using Values = llvm::SmallVector<llvm::Value *, 4>;
  /// Writes the part before an instruction, from its inputs alone.
  using Part = llvm::function_ref<Values(llvm::IRBuilderBase &,
                                         llvm::ArrayRef<llvm::Value *>)>;

  /// For a module with so many entries.
  SharedParts(const llvm::Module &module, size_t entries);

  /// Emits the part, or a call to it, and gives its results.
  Values emit(llvm::IRBuilderBase &builder, llvm::StringRef name,
              llvm::ArrayRef<llvm::Type *> results,
              llvm::ArrayRef<llvm::Value *> inputs, Part part);

private:
  llvm::Function *keepOrReplace(llvm::Function &function);

  const bool isWorthwhile;
  std::vector<llvm::Function *> functions;
};

} // namespace warpstack
