// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tells the adapter which regions are given firstprivate data by address.
// libomptarget 19 frees that data too early for AMD, and the HSA shim makes up
// for it.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace warpstack {

/// Puts a call of abi::FirstPrivateSymbol on each side of such a launch in a
/// host module. Returns whether it changed the module.
bool markFirstPrivateLaunches(llvm::Module &module);

} // namespace warpstack
