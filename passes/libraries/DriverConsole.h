// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// printf and assert where a driver has them. A kernel that uses only those
// needs no entry, so it can be launched in any way.
#pragma once

#include "passes/support/CallGraph.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Module.h"

namespace warpstack {

/// Spells each constant format as the driver knows it. Gives the calls whose
/// text or result would still not be glibc's.
llvm::SmallVector<llvm::CallBase *> respellFormats(llvm::Module &module);

/// Has device code format those calls, and the driver print only their text.
void formatOnDevice(llvm::Module &module, const Target &target, Scope scope);

/// Whether some kernel may print that calls no other function that `usesFiles`.
bool anyKernelOnlyPrints(
    llvm::Module &module, const Target &target, Scope scope,
    llvm::function_ref<bool(const llvm::Function &)> usesFiles);

/// Defines a function like glibc's __assert_fail with the driver's.
void defineWithDriverAssert(llvm::Function &assertFail);

} // namespace warpstack
