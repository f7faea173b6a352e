// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// No GPU computes with more than a double. Clang lets some such code through,
// and the back ends would crash on it.
#pragma once

#include "llvm/IR/Module.h"

namespace warpstack {

/// With --on-device, that is an error only where a kernel reaches it.
void refuseLongDoubles(llvm::Module &module);

} // namespace warpstack
