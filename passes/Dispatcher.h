// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gives each cycle of blocks a single entry.
//
// A return that jumps back into the middle of a loop makes it irreducible.
// AMD's back end needs nested loops, and repairs such a graph with a nest of
// its own for each level. The result is slow, and LLVM 19 loses values in it
// where lanes diverge. One flat loop around a switch is what it handles well.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace warpstack {

/// Leaves a function alone whose loops are all nested.
void makeReducible(llvm::Function &function);

} // namespace warpstack
