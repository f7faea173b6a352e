// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gives each cycle of blocks a single entry.
//
// A return that jumps back into the middle of a loop makes it irreducible.
// AMD's back end repairs that with loops that have several edges back, which it
// then miscompiles. One loop around a choice of blocks is what it handles well.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace warpstack {

/// Changes only the cycles that are not nested loops already.
void makeReducible(llvm::Function &function);

} // namespace warpstack
