// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/workarounds/StaleAnnotations.h"

#include "passes/support/Compat.h"
#include "passes/workarounds/Switch.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace warpstack {

bool isHiddenByStaleCache(const Function &kernel) {
  if (!isOn("stale-annotations", *kernel.getParent()))
    return false;
#if !WARPSTACK_LLVM_ANNOTATES_KERNELS
  report_fatal_error("warpstack: this LLVM has no cache of annotations to ask");
#else
  static const TargetMachine *machine = [] {
    constexpr char Triple[] = "nvptx64-nvidia-cuda";
    std::string error;
    const auto *target = TargetRegistry::lookupTarget(Triple, error);
    return target
               ? target->createTargetMachine(Triple, "", "", {}, std::nullopt)
               : nullptr;
  }();
  // The one public question that the cache answers: only a kernel's arguments
  // are the same in every thread. With no back end, there is no cache.
  return machine &&
         machine->getTargetTransformInfo(kernel).isSourceOfDivergence(
             kernel.getArg(0));
#endif
}

} // namespace warpstack
