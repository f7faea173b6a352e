// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The optimizer's settings for a GPU suit small kernels. Given an interpreter,
// its inlining makes a million lines of PTX, and OpenMP's analysis of the whole
// program takes many minutes. So large code from --on-device is optimized as it
// would be for a CPU.
#include "passes/programs/LargePrograms.h"

#include "passes/frames/Prepare.h"
#include "passes/programs/Reach.h"
#include "passes/support/Trace.h"

#include "llvm/Analysis/InlineCost.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

#define DEBUG_TYPE "warpstack-large-programs"
STATISTIC(NumLarge, "Modules that are optimized as for a CPU");

namespace warpstack {
namespace {

constexpr size_t MostInstructions = 10'000;

bool isProgramsOwn(const Function &function) {
  return !function.isDeclaration() && !isOpenMpRuntime(function);
}

/// The user's own value stands.
void turnOn(StringRef name) {
  if (cl::Option *option = cl::getRegisteredOptions().lookup(name);
      option && option->getNumOccurrences() == 0)
    option->addOccurrence(0, name, "true");
}

} // namespace

void restrainOptimizer(Module &module, const Target &, Scope scope) {
  if (!hasWholeUnits(module))
    return;
  // A private copy of each function would double the program.
  turnOn("openmp-opt-disable-internalization");
  size_t instructions = 0;
  for (const Function &function : make_filter_range(module, isProgramsOwn))
    instructions += function.getInstructionCount();
  if (instructions <= MostInstructions)
    return;

  WARPSTACK_TRACE(NumLarge, instructions << " instructions");
  std::string threshold = std::to_string(getInlineParams().DefaultThreshold);
  for (Function &function : make_filter_range(module, isProgramsOwn))
    function.addFnAttr("function-inline-threshold", threshold);
  if (scope == Scope::LinkedProgram)
    turnOn("openmp-opt-disable");
}

} // namespace warpstack
