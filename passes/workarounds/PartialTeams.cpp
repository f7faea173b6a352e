// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// In SPMD mode, a region with fewer threads than its block leaves the others
// waiting at its end. OpenMP's runtime counts them in at each of the region's
// barriers, so they run on ahead of it. And a reduction's shuffle waits for
// them for ever.
//
// No hardware barrier serves a part of a warp, so such a team meets at a word
// in shared memory.
#include "passes/support/Trace.h"
#include "passes/workarounds/OpenMpRuntime.h"
#include "passes/workarounds/Passes.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-partial-teams"
STATISTIC(NumPatched, "Copies of the runtime that were patched");

namespace warpstack {
namespace {

constexpr char Workaround[] = "partial-teams";
constexpr char PatchedAttribute[] = "warpstack-partial-teams";

bool mayChooseThreads(Function &parallel) {
  return !parallel.hasLocalLinkage() ||
         mayBeCalled(
             parallel.getParent()->getFunction("omp_set_num_threads")) ||
         any_of(parallel.users(), [](const User *user) {
           return !match(user->getOperand(NumThreadsClause),
                         PatternMatch::m_AllOnes());
         });
}

} // namespace

void allowPartialTeams(Module &module, const Target &target) {
  Function *parallel = findParallelRoutine(module);
  if (!mayBeCalled(parallel) || parallel->hasFnAttribute(PatchedAttribute) ||
      !mayChooseThreads(*parallel) ||
      (!mayBeCalled(findDefinition(module, "__kmpc_barrier")) &&
       !mayBeCalled(findDefinition(module, "__kmpc_cancel_barrier"))))
    return;
  WARPSTACK_TRACE(NumPatched, parallel->getName());
  parallel->addFnAttr(PatchedAttribute);
  IRBuilder<> builder(&parallel->getEntryBlock().front());
  callOurs(builder, "__warpstack_prepare_partial_barrier", builder.getVoidTy());
  precedeBarriers(module, "__warpstack_pass_partial_barrier");
  narrowShufflesToTeam(module, Workaround);
  linkRegions(module, target, Workaround);
}

} // namespace warpstack
