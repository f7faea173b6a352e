// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// NVIDIA's back end wants a library for conversions between __int128 and real
// numbers, and has none. LLVM can write them out, as it does for AMD.
#include "passes/support/Trace.h"
#include "passes/workarounds/Options.h"
#include "passes/workarounds/Passes.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-wide-conversions"
STATISTIC(NumExpanding, "Functions that convert integers of over 64 bits");

namespace warpstack {
namespace {

bool convertsWide(const Instruction &instruction) {
  return isa<FPToSIInst, FPToUIInst, SIToFPInst, UIToFPInst>(instruction) &&
         std::max(instruction.getType()->getScalarSizeInBits(),
                  instruction.getOperand(0)->getType()->getScalarSizeInBits()) >
             64;
}

} // namespace

void expandWideConversions(Module &module) {
  for (Function &function : module)
    if (any_of(instructions(function), convertsWide)) {
      WARPSTACK_TRACE(NumExpanding, function.getName());
      setOption(module, {"wide-conversions", "expand-fp-convert-bits", "64"});
    }
}

} // namespace warpstack
