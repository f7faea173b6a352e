// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// With --main-on-device, `main` and the program's constructors run in a region.
// See entry-abi/WholePrograms.h.
#pragma once

#include "llvm/IR/Module.h"

namespace warpstack {

/// For the host's side of a unit, whose constructors would otherwise run twice.
void leaveConstructorsToDevice(llvm::Module &module);

/// Defines what calls `main` in its unit, and the rest in the link.
void connectMain(llvm::Module &module);

} // namespace warpstack
