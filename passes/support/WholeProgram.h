// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The option -warpstack-whole-program.
#pragma once

namespace warpstack {

/// Whether nothing will be linked with the module, as in CUDA without
/// -fgpu-rdc.
bool isWholeProgram();

} // namespace warpstack
