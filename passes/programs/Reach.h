// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// With --on-device, what the device lacks is an error only if a kernel reaches
// it. See entry-abi/SymbolGraph.h.
#pragma once

#include "passes/support/CallGraph.h"
#include "passes/targets/Target.h"

namespace warpstack {

/// As the link's errors give it.
std::string readableName(const llvm::GlobalValue &symbol);

/// Whether any unit of the module was compiled with --on-device.
bool hasWholeUnits(const llvm::Module &module);

/// Before inlining hides them, notes the calls that lead to each declaration.
void noteChains(llvm::Module &module, const Target &target, Scope scope);

/// Once the libraries are linked, reports what is reached and missing, and
/// removes what is not reached and would not link.
void keepWhatCanRun(llvm::Module &module, const Target &target, Scope scope);

} // namespace warpstack
