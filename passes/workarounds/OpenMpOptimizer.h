// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The workarounds that are done around each run of OpenMP's optimizer.
#pragma once

namespace llvm {
class Function;
class Module;
class PassBuilder;
class TargetLibraryInfo;
} // namespace llvm

namespace warpstack {

void hookOpenMpOptimizer(llvm::PassBuilder &builder);

// `store-forwarding`. The second undoes the first.

void hideObjects(llvm::Function &function,
                 const llvm::TargetLibraryInfo &library);
void revealObjects(llvm::Module &module);

// `argument-memory`.

void widenArgumentMemory(llvm::Function &function);

// `moved-allocations`.

void mendMovedAllocations(llvm::Function &function);

// `guarded-stores`.

void awaitReadersAtGuards(llvm::Module &module);

} // namespace warpstack
