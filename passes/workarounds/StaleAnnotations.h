// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// LLVM 19 caches NVPTX annotations by a function's address and never forgets
// one. A new kernel where a freed function was would be emitted as a plain
// function, without its launch bounds.
#pragma once

#include "llvm/IR/Function.h"

namespace warpstack {

/// The kernel must have an argument.
bool isHiddenByStaleCache(const llvm::Function &kernel);

} // namespace warpstack
