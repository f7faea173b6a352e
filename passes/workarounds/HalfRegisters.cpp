// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// On gfx11, a load into one half of a register may write back the other half as
// it was. The back end changes that half while the load is in flight. With each
// 16-bit value in a register of its own, it has no occasion to.
#include "passes/support/Trace.h"
#include "passes/workarounds/Passes.h"
#include "passes/workarounds/Processor.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-half-registers"
STATISTIC(NumWhole, "Functions that use only whole registers");

namespace warpstack {

void avoidHalfRegisters(Module &module) {
  constexpr StringLiteral Features = "target-features", Off = "-real-true16";
  if (!processorOf(module).starts_with("gfx11"))
    return;
  StringRef programs = attributeOf(module, Features);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    StringRef features =
        function.hasFnAttribute(Features)
            ? function.getFnAttribute(Features).getValueAsString()
            : programs;
    WARPSTACK_TRACE(NumWhole, function.getName());
    function.addFnAttr(Features, features.ends_with(Off)
                                     ? features.str()
                                     : (features + "," + Off).str());
  }
}

} // namespace warpstack
