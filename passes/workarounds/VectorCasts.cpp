// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The vectorizer may cast a vector of pointers to another address space. The
// back end can select only the cast of one pointer.
#include "passes/support/Trace.h"
#include "passes/workarounds/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-vector-casts"
STATISTIC(NumSplit, "Casts of vectors of pointers that were split");

namespace warpstack {

void splitVectorCasts(Module &module) {
  for (Function &function : module)
    for (Instruction &cast : make_early_inc_range(instructions(function))) {
      auto *type = dyn_cast<FixedVectorType>(cast.getType());
      if (!type || !isa<AddrSpaceCastInst>(cast))
        continue;
      WARPSTACK_TRACE(NumSplit, function.getName());
      IRBuilder<> builder(&cast);
      Value *result = PoisonValue::get(type);
      for (unsigned index = 0; index < type->getNumElements(); ++index) {
        Value *pointer = builder.CreateAddrSpaceCast(
            builder.CreateExtractElement(cast.getOperand(0), index),
            type->getElementType());
        result = builder.CreateInsertElement(result, pointer, index);
      }
      cast.replaceAllUsesWith(result);
      cast.eraseFromParent();
    }
}

} // namespace warpstack
