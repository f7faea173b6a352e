// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Decides which kernels go into one module.
#pragma once

#include "tools/warpstack/package/split/ReferenceGraph.h"

#include <string>

namespace warpstack::package {

struct Group {
  std::vector<llvm::Function *> kernels;
  /// Elements of llvm.global_ctors and llvm.global_dtors.
  std::vector<llvm::Constant *> constructors;
  std::vector<llvm::Constant *> destructors;
};

/// Kernels with the same key stay together, and so do kernels that share state
/// which a copy in each module would tear apart. Groups are in the order of
/// their first kernels.
std::vector<Group>
partition(const llvm::Module &module, const ReferenceGraph &graph,
          llvm::ArrayRef<llvm::Function *> kernels,
          llvm::function_ref<std::string(const llvm::Function &)> keyOf);

} // namespace warpstack::package
