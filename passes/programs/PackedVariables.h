// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The time and memory of ptxas grow with a module's functions times its
// variables, and each kernel's tag is a variable. So the small variables that
// come with each kernel, and that nothing looks up by name, are made one.
#pragma once

#include "passes/support/CallGraph.h"
#include "passes/targets/Target.h"

namespace warpstack {

void packVariables(llvm::Module &module, const Target &target, Scope scope);

} // namespace warpstack
