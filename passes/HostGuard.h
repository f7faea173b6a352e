// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps a program that lacks the runtime from linking.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace warpstack {

/// Makes a host module with kernels refer to their adapter's symbol.
/// Returns whether it changed the module.
bool addHostGuard(llvm::Module &module);

} // namespace warpstack
