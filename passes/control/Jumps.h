// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// setjmp and longjmp, as entry-abi/Jumps.h describes them. Every function
// between the two must change, so this takes the whole program.
#pragma once

#include "passes/support/CallGraph.h"
#include "passes/targets/Target.h"

namespace warpstack {

/// For the start of a pipeline, before anything relies on a call's not
/// returning. In a unit, this only keeps the optimizer from the callers of
/// setjmp.
void lowerJumps(llvm::Module &module, const Target &target, Scope scope);

} // namespace warpstack
