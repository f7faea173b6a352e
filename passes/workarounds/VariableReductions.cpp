// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Gives the private copies of passes/clang/Reductions.cpp their lengths. They
// are allocated as Clang does the locals that a team may share.
#include "entry-abi/Sections.h"
#include "passes/frames/ScopedAllocation.h"
#include "passes/support/SizeArithmetic.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/Passes.h"
#include "passes/workarounds/Switch.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-variable-reductions"
STATISTIC(NumSections, "Private copies that were given their length");

namespace warpstack {
namespace {

constexpr char LengthenedAttribute[] = "warpstack-lengthened";

bool isFinish(const User &user) {
  const auto *call = dyn_cast<CallInst>(&user);
  return call && call->getCalledOperand()->getName().starts_with(
                     abi::FinishSectionPrefix);
}

void lengthen(CallInst &start) {
  Module &module = *start.getModule();
  if (start.hasFnAttr(LengthenedAttribute))
    return;
  start.addFnAttr(Attribute::get(module.getContext(), LengthenedAttribute));
  Value *scalar = start.getArgOperand(0);
  if (!isa<AllocaInst>(scalar->stripPointerCasts()) &&
      !asScopedAllocation(scalar))
    return reportMismatch(module, "variable-reductions",
                          "a private copy is not a local variable");
  WARPSTACK_TRACE(NumSections, start.getFunction()->getName());
  IRBuilder<> builder(&start);
  Value *bytes = builder.CreateBinaryIntrinsic(
      Intrinsic::uadd_sat, rebuildSaturating(builder, start.getArgOperand(2)),
      builder.getInt64(abi::SectionExtraBytes));
  CallInst *block = builder.CreateCall(
      module.getOrInsertFunction("__kmpc_alloc_shared", builder.getPtrTy(),
                                 builder.getInt64Ty()),
      bytes);
  block->addRetAttr(Attribute::getWithAlignment(
      module.getContext(), Align::Of<abi::SectionHeader>()));
  Value *own = builder.CreateConstGEP1_64(builder.getInt8Ty(), block,
                                          sizeof(abi::SectionHeader));
  scalar->replaceUsesWithIf(own, [](Use &use) {
    return !isa<IntrinsicInst>(use.getUser()) &&
           !asScopedRelease(use.getUser());
  });
  for (User *user : own->users())
    if (isFinish(*user))
      IRBuilder<>(cast<Instruction>(user)->getNextNode())
          .CreateCall(module.getOrInsertFunction(
                          "__kmpc_free_shared", builder.getVoidTy(),
                          builder.getPtrTy(), builder.getInt64Ty()),
                      {block, bytes});
}

} // namespace

void lengthenReductions(Module &module) {
  for (Function &function : module) {
    bool isStart = function.getName().starts_with(abi::StartSectionPrefix);
    // Keeps the optimizer's specialised state machines.
    if (isStart || function.getName().starts_with(abi::FinishSectionPrefix))
      function.addFnAttr("llvm.assume", "omp_no_openmp");
    if (isStart)
      for (User *start : function.users())
        lengthen(cast<CallInst>(*start));
  }
}

} // namespace warpstack
