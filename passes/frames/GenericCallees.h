// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lets the functions that may be handed a moved local's address take it.
//
// Such a function may have a private parameter, or the optimizer may have found
// that a generic one always leads to private memory, and cast it. Neither holds
// once a caller's local is on the soft stack.
#pragma once

#include "passes/support/CallGraph.h"

namespace warpstack {

/// Run it before the frames are surveyed.
void makeCalleesGeneric(llvm::Module &module, const Target &target,
                        Scope scope);

} // namespace warpstack
