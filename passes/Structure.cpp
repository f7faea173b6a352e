// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/Structure.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace warpstack {
namespace {

constexpr StringLiteral Pipeline =
    "lower-switch,mergereturn,fix-irreducible,unify-loop-exits,structurizecfg";

void defineConditions(Function &function) {
  for (BasicBlock &block : function)
    for (PHINode &phi : block.phis())
      for (Use &input : phi.incoming_values())
        if (phi.getType()->isIntegerTy(1) && isa<UndefValue>(input))
          input.set(ConstantInt::getFalse(phi.getType()));
}

} // namespace

void structureControlFlow(Function &function) {
  // The caller's analyses know nothing of the functions that we have made.
  PassBuilder builder;
  FunctionAnalysisManager analyses;
  builder.registerFunctionAnalyses(analyses);
  FunctionPassManager passes;
  cantFail(builder.parsePassPipeline(passes, Pipeline));
  passes.run(function, analyses);
  defineConditions(function);
}

} // namespace warpstack
