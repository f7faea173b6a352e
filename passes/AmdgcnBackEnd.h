// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps what the plugin adds from provoking faults in AMD's back end.
#pragma once

#include "llvm/IR/Module.h"

namespace warpstack {

/// Run it after the last change to those functions. It does nothing on other
/// targets, or if nothing has changed.
void avoidBackEndFaults(llvm::Module &module,
                        llvm::ArrayRef<llvm::Function *> changed);

/// No optimizer follows the plugin, to remove the calls that its changes left
/// unused and the functions that only they called.
void removeDeadCalls(llvm::Module &module);

/// Sets the back end's options for a module that has changed, in this run or in
/// an earlier one.
void setRegisterOptions(const llvm::Module &module);

} // namespace warpstack
