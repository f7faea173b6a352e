// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// On AMDGCN the null pointer to group memory is -1, since a variable may be at
// 0. When OpenMP's optimizer moves a local there, it rewrites a comparison with
// null as one with address 0.
#include "passes/support/Trace.h"
#include "passes/workarounds/Passes.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-group-null"
STATISTIC(NumCorrected, "Comparisons with address 0 of group memory");

namespace warpstack {

void correctGroupNulls(Module &module) {
  if (!module.getModuleFlag("openmp-device"))
    return;
  LLVMContext &context = module.getContext();
  PointerType *group = PointerType::get(context, AMDGPUAS::LOCAL_ADDRESS);
  Constant *zero = ConstantPointerNull::get(group);
  Constant *null = ConstantExpr::getAddrSpaceCast(
      ConstantPointerNull::get(PointerType::getUnqual(context)), group);
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (isa<ICmpInst>(instruction) &&
          instruction.replaceUsesOfWith(zero, null))
        WARPSTACK_TRACE(NumCorrected, function.getName() << ":" << instruction);
}

} // namespace warpstack
