// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gives each cycle of blocks a single entry and a single latch.
//
// A return that jumps back into the middle of a loop makes it irreducible, and
// each call is one more edge back. AMD's back end accepts both, but where lanes
// diverge it then lets some overwrite the conditions that others still need.
// A loop around a switch, with one way round, is what it handles well.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace warpstack {

/// Adds a switch only to the cycles that are not nested loops already.
void makeReducible(llvm::Function &function);

} // namespace warpstack
