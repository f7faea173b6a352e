// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps what an entry adds from costing a kernel the blocks that it could have.
#pragma once

#include "passes/frames/StackNeeds.h"

namespace warpstack {

class Target;

/// Left alone, ptxas gives each level of the file library's calls registers of
/// its own, and so some 180. This keeps a kernel for NVPTX to what the largest
/// block allows, unless it has bounds of its own or ptxas could not comply.
void capRegisters(llvm::Function &kernel, const Target &target);

uint64_t sharedBytesIn(const llvm::Module &module);

/// For a kernel that has its entry, once the device libraries are linked in.
/// Caps its registers if it uses files, and reports static shared memory that
/// leaves no room for the block context. NVPTX alone needs either. `inModule`
/// is from sharedBytesIn.
void keepWithinBlockLimits(llvm::Function &kernel, const Reach &reach,
                           uint64_t inModule, const Target &target);

} // namespace warpstack
