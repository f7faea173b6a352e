// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps what the plugin adds from provoking faults in AMD's back end.
#pragma once

#include "llvm/IR/Module.h"

namespace warpstack {

/// Run it last. It does nothing on other targets, or if nothing has changed.
void avoidBackEndFaults(llvm::Module &module,
                        llvm::ArrayRef<llvm::Function *> changed);

/// After that, and only if the back end will optimize: keeps LLVM 19 from
/// splitting the live ranges of scalar registers in a module that has changed.
void avoidScalarSplits(const llvm::Module &module);

} // namespace warpstack
