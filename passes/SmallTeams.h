// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lets a generic-mode OpenMP kernel have a team of less than one warp.
//
// A kernel whose team-shared locals are on the soft stack stays in generic
// mode, where LLVM 19's runtime turns num_threads(2) to num_threads(31) into
// one thread (up to 63 on AMDGCN) and then waits at a barrier whose count is
// invalid. The same source gets its threads once the optimizer makes the kernel
// SPMD. The rounding is needless from sm_70 on, where lanes of one warp can
// wait for each other, and on AMDGCN, where they arrive together.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace warpstack {

/// Does nothing unless the module holds that runtime, as it was shipped.
void allowSmallTeams(llvm::Module &module);

} // namespace warpstack
