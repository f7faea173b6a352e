// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// How the supported releases of LLVM differ in behaviour.
#pragma once

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Pass.h"
#include "llvm/Target/TargetMachine.h"

namespace warpstack {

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

/// For AMDGCN, LLVM 19 may move the vector registers that hold spilled scalar
/// ones into registers that calls overwrite.
constexpr bool MovesScalarSpills = LLVM_VERSION_MAJOR < 22;

/// For AMDGCN, LLVM 19 reads a loop's condition where it is computed, even if
/// that is in an inner loop.
constexpr bool MisreadsInnerConditions = LLVM_VERSION_MAJOR < 22;

/// For AMDGCN, LLVM 19 crashes on a local function whose last call the back end
/// itself has removed.
constexpr bool CrashesOnOrphans = LLVM_VERSION_MAJOR < 22;

/// LLVM 19 caches NVPTX annotations by a function's address and never forgets
/// one. A new kernel where a freed function was would be emitted as a plain
/// function, without its launch bounds. The kernel must have an argument.
inline bool
isHiddenByStaleCache([[maybe_unused]] const llvm::Function &kernel) {
#if LLVM_VERSION_MAJOR >= 22
  return false;
#else
  if (!llvm::Triple(kernel.getParent()->getTargetTriple()).isNVPTX())
    return false;
  static const llvm::TargetMachine *machine = [] {
    constexpr char Triple[] = "nvptx64-nvidia-cuda";
    std::string error;
    const auto *target = llvm::TargetRegistry::lookupTarget(Triple, error);
    return target
               ? target->createTargetMachine(Triple, "", "", {}, std::nullopt)
               : nullptr;
  }();
  // The one public question that the cache answers: only a kernel's arguments
  // are the same in every thread.
  return machine &&
         machine->getTargetTransformInfo(kernel).isSourceOfDivergence(
             kernel.getArg(0));
#endif
}

} // namespace warpstack
