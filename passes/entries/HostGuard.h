// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps a program that lacks the runtime from linking.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace warpstack {

/// Makes a host module with kernels refer to their adapter's symbol.
void addHostGuard(llvm::Module &module);

} // namespace warpstack
