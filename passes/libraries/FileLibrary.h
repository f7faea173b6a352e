// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sends the standard names for files to the device's file library.
//
// The library is linked after the optimizer has run. A program then pays for
// no second optimization of it, and OpenMP's optimizer, which would put
// barriers around the stores under its locks, sees only opaque calls.
#pragma once

#include "passes/support/CallGraph.h"

namespace warpstack {

/// Before inlining: drops those of glibc's inline functions that would look
/// inside a FILE, keeps printf from being lowered for OpenCL's runtime, and
/// takes from OpenMP's runtime what it would print wrongly.
void prepareFileCalls(llvm::Module &module, const Target &target);

/// Leaves a module that uses no file as it is.
void linkFileLibrary(llvm::Module &module, const Target &target, Scope scope);

} // namespace warpstack
