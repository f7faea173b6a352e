// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How the supported releases of Clang's driver and of its OpenMP runtime
// differ, other than in their faults. passes/support/Compat.h has LLVM's own
// interfaces.
#pragma once

namespace warpstack::releases {

/// Whether the device's linker does the link-time optimization. Before, the
/// linker wrapper did it, for every target.
constexpr bool deviceLinkerOptimizes(unsigned release) { return release >= 20; }

/// Whether a target has one runtime, in a folder named after its triple.
/// Before, each processor had its own.
constexpr bool hasRuntimeByTriple(unsigned release) { return release >= 21; }

/// Whether the device link is given a compile's flags for ptxas, and warns that
/// it does not use them.
constexpr bool linkWarnsOfPtxasFlags(unsigned release) { return release >= 21; }

} // namespace warpstack::releases
