// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Structures that a call copies.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace warpstack {

/// Each activation of a loop needs its own copy. This makes the copy a local,
/// so call it before the frame is laid out.
void copyByValueArguments(llvm::Function &function);

} // namespace warpstack
