// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The passes that work around faults of Clang, LLVM and OpenMP's runtime. Each
// file says what its fault is, and Pipeline.cpp when it runs.
#pragma once

#include "passes/support/CallGraph.h"
#include "passes/targets/Target.h"

#include "llvm/IR/PassManager.h"

namespace warpstack {

// For both sides of a unit.

void nameRegionsAfterUnit(llvm::Module &module);

// For the host.

/// Gives a `nowait` region's task its own copy of its firstprivate data.
void copyDataForDeferredRegions(llvm::Module &module);
/// Puts a call of abi::FirstPrivateSymbol on each side of a launch that has
/// firstprivate data.
void markFirstPrivateLaunches(llvm::Module &module);

// For what Clang emits for either side.

void dropVariableUses(llvm::Module &module);

// For what Clang emits for the device.

void admitRecursiveRegions(llvm::Module &module, const Target &target);
void dropStrayLocations(llvm::Module &module);
void lengthenReductions(llvm::Module &module);
void orderAtomicUpdates(llvm::Module &module, const Target &, Scope scope);
void replaceFences(llvm::Module &module, const Target &, Scope scope);

// For OpenMP's optimizer. The second undoes the first, once that has run.

void shieldRecursiveFunctions(llvm::Module &module, const Target &target,
                              Scope scope);
void dropShields(llvm::Module &module);

// For OpenMP's device runtime.

void replaceDynamicSchedules(llvm::Module &module, const Target &target);
void allowSmallTeams(llvm::Module &module);
void allowPartialTeams(llvm::Module &module, const Target &target);
void correctSerialRegions(llvm::Module &module, const Target &target);
void fenceKernelEnds(llvm::Module &module);
void replaceTasks(llvm::Module &module, const Target &target);
void replaceLocks(llvm::Module &module, const Target &target);

// For what the optimizer leaves.

void removeImpossibleCalls(llvm::Module &module);
void correctGroupNulls(llvm::Module &module);
void allowLocalAtomics(llvm::Module &module, const Target &target);
void defineByValueOperands(llvm::Module &module);
void resolveVariableAliases(llvm::Module &module);
void expandWideConversions(llvm::Module &module);

// For AMD's back end. Run them after the last other change to the module.

void dropUnplacedVariables(llvm::Module &module);
void outlineTraps(llvm::Module &module);
void hideWidthsFromDivisions(llvm::Module &module);
void splitVectorCasts(llvm::Module &module);
void awaitWriteBacks(llvm::Module &module);
void avoidHalfRegisters(llvm::Module &module);
void shapeLoops(llvm::Module &module, llvm::FunctionAnalysisManager &analyses);
void steerRegisterAllocation(llvm::Module &module);
void removeDeadCalls(llvm::Module &module);

} // namespace warpstack
