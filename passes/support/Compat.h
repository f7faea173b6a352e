// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How the supported releases of LLVM differ, other than in their faults.
#pragma once

#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

/// Whether a plugin can add a pass to a back end.
#define WARPSTACK_LLVM_HAS_BACK_END_CALLBACKS (LLVM_VERSION_MAJOR >= 21)
/// Whether NVPTX's metadata says which functions are kernels.
#define WARPSTACK_LLVM_ANNOTATES_KERNELS (LLVM_VERSION_MAJOR < 21)

namespace warpstack {

/// Before, metadata gives a kernel's bounds on its threads and registers.
constexpr bool BoundsAreAttributes = LLVM_VERSION_MAJOR >= 21;

/// NVPTX's barrier for a given number of threads.
constexpr llvm::StringLiteral CountedBarrier =
    LLVM_VERSION_MAJOR >= 21
        ? llvm::StringLiteral("llvm.nvvm.barrier.cta.sync.count")
        : llvm::StringLiteral("llvm.nvvm.barrier.sync.cnt");

/// Whether a pipeline that has reached its last extension point is preparing
/// the module for a link-time one. Overloaded on what that point is told.
inline bool preparesForLink(const llvm::Module &,
                            llvm::ThinOrFullLTOPhase phase) {
  return phase == llvm::ThinOrFullLTOPhase::FullLTOPreLink;
}

/// LLVM 19 does not say, but Clang has set this flag by then. OpenMP's device
/// runtime brings the flag too, and is in the unit only if no link follows.
inline bool preparesForLink(const llvm::Module &module) {
  return module.getModuleFlag("EnableSplitLTOUnit") &&
         !module.getNamedGlobal("__omp_rtl_device_environment");
}

inline bool mayBeCaptured(const llvm::Value &pointer) {
#if LLVM_VERSION_MAJOR >= 21
  return llvm::PointerMayBeCaptured(&pointer, /*ReturnCaptures=*/true);
#else
  return llvm::PointerMayBeCaptured(&pointer, /*ReturnCaptures=*/true,
                                    /*StoreCaptures=*/true);
#endif
}

/// Whether a kernel for AMDGCN gets one function's vector registers and
/// another's accumulators, which together may not fit its largest block.
constexpr bool AddsLargestRegisterCounts = LLVM_VERSION_MAJOR >= 22;

} // namespace warpstack
