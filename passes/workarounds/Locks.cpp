// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// On NVIDIA, OpenMP's runtime lets a thread go on when it has failed to take a
// lock, and `critical` uses that lock. On AMD, the routines for locks only
// trap. Neither has nestable locks. So all of them get routines of ours.
#include "passes/libraries/DeviceLibrary.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/LaneTurns.h"
#include "passes/workarounds/OpenMpRuntime.h"
#include "passes/workarounds/Passes.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-locks"
STATISTIC(NumPatched, "Copies of the runtime that were patched");

namespace warpstack {
namespace {

constexpr StringLiteral Routines[] = {"__kmpc_critical",
                                      "__kmpc_critical_with_hint",
                                      "__kmpc_end_critical",
                                      "omp_init_lock",
                                      "omp_init_lock_with_hint",
                                      "omp_destroy_lock",
                                      "omp_set_lock",
                                      "omp_unset_lock",
                                      "omp_test_lock",
                                      "omp_init_nest_lock",
                                      "omp_init_nest_lock_with_hint",
                                      "omp_destroy_nest_lock",
                                      "omp_set_nest_lock",
                                      "omp_unset_nest_lock",
                                      "omp_test_nest_lock"};

/// Flang's names for them have dots, which PTX does not allow.
void renameCriticalWords(Module &module) {
  for (GlobalVariable &word : module.globals())
    if (StringRef name = word.getName();
        name.consume_front(".gomp_critical_user_") && name.consume_back(".var"))
      word.setName("_gomp_critical_user_" + name.str() + "$var");
}

} // namespace

void replaceLocks(Module &module, const Target &target) {
  if (!vacateRoutines(module, Routines))
    return;
  renameCriticalWords(module);
  if (target.needsNestedLoops())
    holdLocksInTurns(module, target);
  std::vector<Function *> added =
      linkDeviceLibrary(module, target.openMpPatches().locks);
  WARPSTACK_TRACE(NumPatched, added.size() << " routines");
  if (GlobalVariable *lanes =
          module.getNamedGlobal("__warpstack_lanes_in_step")) {
    lanes->setInitializer(ConstantInt::get(lanes->getValueType(),
                                           target.lanesInStep(*added.front())));
    lanes->setLinkage(GlobalValue::InternalLinkage);
  }
}

} // namespace warpstack
