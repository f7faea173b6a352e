// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A GPU's code has no address for a label. So each label gets a number in its
// place, and `goto *` becomes a switch.
#pragma once

#include "llvm/IR/Module.h"

namespace warpstack {

void lowerComputedGotos(llvm::Module &module);

} // namespace warpstack
