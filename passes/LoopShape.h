// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gives loops the shape that AMD's back end compiles correctly.
//
// Lanes that have left a loop wait for the others. What they hold in scalar
// registers, such as their bits of a condition, must survive the further
// rounds. The back end forgets that in three cases:
//
// - A loop has several edges back. Each becomes a loop of its own for the
//   lanes, but not for the analysis.
// - Under LLVM 19, an inner loop computes the condition of an outer one, which
//   is then read in the inner loop's last round only. The structurizer makes
//   such conditions itself, where an inner loop has several exits.
// - A value is defined on one path and undefined on the others, as where a
//   loop's exits are joined.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace warpstack {

/// Each loop gets one entry, one latch and one exit.
void shapeLoops(llvm::Function &function);

} // namespace warpstack
