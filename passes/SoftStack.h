// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Moves frames to the soft stack, and gives kernels their entries and tags.
#pragma once

#include "passes/support/CallGraph.h"

namespace warpstack {

/// Running it again changes nothing.
void lowerSoftStacks(llvm::Module &module, const Target &target, Scope scope);

/// For a unit that the device link will lower: gives the errors and remarks
/// that are already certain, while the compiler can still show the source.
void previewSoftStacks(llvm::Module &module);

} // namespace warpstack
