// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Structures that a call copies.
#pragma once

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace warpstack {

/// Where a callee never reads such a structure, LLVM 19's optimizer passes an
/// undefined pointer, from which the call would still copy. This gives it a
/// local to copy from.
void defineByValueOperands(llvm::Module &module);

/// Each activation of a loop needs its own copy. This makes the copy a local,
/// so call it before the frame is laid out.
void copyByValueArguments(llvm::Function &function);

} // namespace warpstack
