// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The helpers that Clang makes for a reduction have no debug information, yet
// their instructions carry the region's locations. Once a helper is inlined,
// the module no longer verifies.
#include "passes/support/Trace.h"
#include "passes/workarounds/Passes.h"

#include "llvm/IR/DebugInfo.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-stray-locations"
STATISTIC(NumStripped, "Functions that had the locations of another");

namespace warpstack {

void dropStrayLocations(Module &module) {
  if (module.debug_compile_units().empty())
    return;
  for (Function &function : module)
    if (!function.getSubprogram() && stripDebugInfo(function))
      WARPSTACK_TRACE(NumStripped, function.getName());
}

} // namespace warpstack
