// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// In generic mode, a team's main thread clears the word that names the next
// parallel region, and exits. That releases the other threads from their
// barrier, but PTX does not order the store before it. They may then run the
// last region again.
#include "entry-abi/OpenMpState.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/OpenMpRuntime.h"
#include "passes/workarounds/Passes.h"
#include "passes/workarounds/Switch.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-kernel-ends"
STATISTIC(NumPatched, "Copies of the runtime that were patched");

namespace warpstack {
namespace {

constexpr char PatchedAttribute[] = "warpstack-kernel-ends";

bool clearsRegion(const Instruction &instruction) {
  auto *store = dyn_cast<StoreInst>(&instruction);
  return store && isa<ConstantPointerNull>(store->getValueOperand()) &&
         getUnderlyingObject(store->getPointerOperand())->getName() ==
             WARPSTACK_OPENMP_TEAM;
}

} // namespace

void fenceKernelEnds(Module &module) {
  Function *end = findDefinition(module, "__kmpc_target_deinit");
  if (!end || end->hasFnAttribute(PatchedAttribute) ||
      !mayBeCalled(findParallelRoutine(module)))
    return;
  auto store = find_if(instructions(end), clearsRegion);
  if (store == inst_end(end))
    return reportMismatch(
        module, "kernel-ends",
        "the end of a team was not found in OpenMP's runtime");
  WARPSTACK_TRACE(NumPatched, end->getName());
  end->addFnAttr(PatchedAttribute);
  IRBuilder<> builder(store->getNextNode());
  builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::nvvm_membar_cta, {});
}

} // namespace warpstack
