// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// LLVM 22's structurizer hoists a free instruction that feeds a phi out of an
// `else`, and may then give its value to lanes that took another way. It leaves
// one alone whose operand is in the same block, so each gets a `freeze`.
//
// The back end's own passes make such instructions. So this one is no part of
// Pipeline.cpp, but goes into the back end, just before the structurizer.
#include "passes/support/Compat.h"
#include "passes/support/Trace.h"
#include "passes/workarounds/Switch.h"

#if WARPSTACK_LLVM_HAS_BACK_END_CALLBACKS
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/InitializePasses.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-hoisted-values"
STATISTIC(NumPinned, "Inputs of phis that the structurizer might hoist");

namespace warpstack {
namespace {

constexpr StringLiteral PassBefore = "unify-loop-exits";

/// Whether the structurizer may hoist it, if its block turns out to be an else.
bool isHoistable(const Instruction &input, const BasicBlock &from,
                 const TargetTransformInfo &costs) {
  return input.getParent() == &from && !isa<PHINode>(input) &&
         from.getSingleSuccessor() &&
         costs.getInstructionCost(&input, TargetTransformInfo::TCK_Latency) ==
             0;
}

struct PinPhiInputs : FunctionPass {
  static inline char id = 0;
  PinPhiInputs() : FunctionPass(id) {}

  StringRef getPassName() const override { return DEBUG_TYPE; }

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.addRequired<TargetTransformInfoWrapperPass>();
    usage.setPreservesCFG();
  }

  bool runOnFunction(Function &function) override {
    const TargetTransformInfo &costs =
        getAnalysis<TargetTransformInfoWrapperPass>().getTTI(function);
    bool changed = false;
    for (BasicBlock &block : function)
      for (PHINode &phi : block.phis())
        for (Use &use : phi.incoming_values()) {
          auto *input = dyn_cast<Instruction>(use);
          BasicBlock &from = *phi.getIncomingBlock(use);
          if (!input || !isHoistable(*input, from, costs))
            continue;
          WARPSTACK_TRACE(NumPinned, function.getName() << ":" << *input);
          use.set(IRBuilder<>(from.getTerminator()).CreateFreeze(input));
          changed = true;
        }
    return changed;
  }
};

void addToBackEnd(TargetMachine &machine, legacy::PassManagerBase &,
                  TargetPassConfig *passes) {
  if (!machine.getTargetTriple().isAMDGCN() ||
      !isOn("hoisted-values", machine.getTargetTriple()))
    return;
  PassRegistry &registry = *PassRegistry::getPassRegistry();
  initializeUnifyLoopExitsLegacyPassPass(registry);
  const PassInfo *before = registry.getPassInfo(PassBefore);
  if (!before)
    reportFatalUsageError("warpstack: the workaround 'hoisted-values' does not "
                          "fit this LLVM, which has no pass " +
                          PassBefore);
  passes->insertPass(before->getTypeInfo(), new PinPhiInputs);
}

const RegisterTargetPassConfigCallback callback(addToBackEnd);

} // namespace
} // namespace warpstack
#endif
