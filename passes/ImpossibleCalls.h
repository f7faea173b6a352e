// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMP's runtime has a call through a pointer for each number of arguments
// that a parallel region may have. At -O1, LLVM 19 makes of each a direct call
// to every region, and ptxas refuses those whose arguments do not match.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace warpstack {

/// They cannot run, since the runtime is told the region's own number.
void removeImpossibleCalls(llvm::Module &module);

} // namespace warpstack
