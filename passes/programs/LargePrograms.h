// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps the time and the size of a large program's build in proportion.
#pragma once

#include "passes/support/CallGraph.h"
#include "passes/targets/Target.h"

namespace warpstack {

void restrainOptimizer(llvm::Module &module, const Target &target, Scope scope);

} // namespace warpstack
