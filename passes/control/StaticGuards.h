// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A local static object is made by the first thread to reach it, while the
// others wait. Lanes that move in lockstep cannot wait where Clang has them do
// so, which is before the object is made. So they wait after that place.
#pragma once

#include "llvm/IR/Module.h"

namespace warpstack {

/// For code as Clang has emitted it.
void waitAfterStaticGuards(llvm::Module &module);

} // namespace warpstack
