// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the workarounds that patch OpenMP's device runtime share.
#pragma once

#include "passes/targets/Target.h"

namespace warpstack {

/// Marks a module in which a region may run another, or a task.
constexpr char NestedRegionsFlag[] = "warpstack-nested-regions";

/// Of the routine that starts a parallel region.
enum ParallelArgument { IfClause = 2, NumThreadsClause = 3 };

/// Those that run a task.
constexpr llvm::StringLiteral TaskRoutines[] = {
    "__kmpc_omp_task", "__kmpc_omp_task_with_deps", "__kmpc_omp_task_begin_if0",
    "__kmpc_taskloop", "__kmpc_taskloop_5"};

constexpr llvm::StringLiteral BarrierRoutines[] = {"__kmpc_barrier",
                                                   "__kmpc_cancel_barrier"};

bool isParallelRoutine(const llvm::Function &function);

/// Null unless the module defines it.
llvm::Function *findParallelRoutine(llvm::Module &module);

/// Null if the module only declares it.
llvm::Function *findDefinition(llvm::Module &module, llvm::StringRef name);

/// Whether the program's code, here or in another unit, may call the routine.
bool mayBeCalled(const llvm::Function *routine);

/// The functions, and all but kernels that reach them by direct calls.
llvm::SmallVector<llvm::Function *>
withCallers(llvm::ArrayRef<llvm::Function *> functions, const Target &target);

/// Calls a function of our device code, whose type follows from the arguments.
llvm::CallInst *callOurs(llvm::IRBuilderBase &builder, llvm::StringRef name,
                         llvm::Type *result,
                         llvm::ArrayRef<llvm::Value *> arguments = {});

/// Drops the mark `tail`, which promises that a call uses none of them.
void letCalleesUseLocals(llvm::Function &function);

/// Memory in the function's frame that any of its callees may use.
llvm::AllocaInst *addEscapingLocal(llvm::Function &function, uint64_t bytes,
                                   llvm::Align alignment);

/// Has each routine for `omp barrier` start with: if (ours()) return;
void precedeBarriers(llvm::Module &module, llvm::StringRef ours);

/// Where a reduction's shuffle waits for a whole warp, has it wait for those of
/// the lanes that are in the team.
void narrowShufflesToTeam(llvm::Module &module, llvm::StringRef workaround);

/// Drops the runtime's definitions of those routines that the program calls, so
/// that a link can bring in ours. Returns whether it calls any, which is false
/// until the runtime has joined the module.
bool vacateRoutines(llvm::Module &module,
                    llvm::ArrayRef<llvm::StringLiteral> names);

/// Links device code that uses the named parts of the runtime.
void linkBesideRuntime(llvm::Module &module, llvm::StringRef bitcode,
                       llvm::ArrayRef<llvm::StringRef> used,
                       llvm::StringRef workaround);

/// Links runtime-stubs/device/clang/Regions.cpp.
void linkRegions(llvm::Module &module, const Target &target,
                 llvm::StringRef workaround);

} // namespace warpstack
