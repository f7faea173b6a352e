// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps what the plugin adds from provoking faults in AMD's back end.
#pragma once

#include "llvm/IR/Module.h"

namespace warpstack {

/// Run it last. It does nothing on other targets, or if nothing has changed.
void avoidBackEndFaults(llvm::Module &module,
                        llvm::ArrayRef<llvm::Function *> changed);

} // namespace warpstack
