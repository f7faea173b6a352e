// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// printf and assert where a driver has them. A kernel that uses only those
// needs no entry, so it can be launched in any way.
#pragma once

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace warpstack {

/// Spells each constant format as the driver knows it. Gives the calls whose
/// text or result would still not be glibc's.
llvm::SmallVector<llvm::CallBase *> respellFormats(llvm::Module &module);

/// Defines a function like glibc's __assert_fail with the driver's.
void defineWithDriverAssert(llvm::Function &assertFail);

} // namespace warpstack
