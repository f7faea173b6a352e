// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Places the passes in the pipelines of Clang, opt and the device link.
#include "passes/Pipeline.h"
#include "passes/support/Compat.h"
#include "passes/targets/Target.h"
#include "passes/workarounds/CopiedStructures.h"
#include "passes/workarounds/OpenMpOptimizer.h"

#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace warpstack {
namespace {

/// Takes `warpstack` for all passes or the name of one, and then perhaps
/// `<whole-program>`.
bool parsePass(StringRef name, ModulePassManager &passes,
               ArrayRef<PassBuilder::PipelineElement>) {
  Placement placement;
  if (name.consume_back("<whole-program>"))
    placement.scope = Scope::LinkedProgram;
  if (name != "warpstack")
    return addPassByName(passes, name, placement);
  addStage(passes, Stage::Prepare, {});
  addStage(passes, Stage::Lower, placement);
  return true;
}

auto adding(Stage stage, Scope scope) {
  return [=](ModulePassManager &passes, OptimizationLevel) {
    addStage(passes, stage, {scope});
  };
}

void registerPasses(PassBuilder &builder) {
  if (auto *callbacks = builder.getPassInstrumentationCallbacks())
    registerPassNames(*callbacks);
  builder.registerPipelineParsingCallback(parsePass);
  hookOpenMpOptimizer(builder);

  builder.registerPipelineStartEPCallback(
      adding(Stage::Prepare, Scope::OneUnit));
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel) {
        passes.addPass(CopiedStructuresPass());
      });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel, auto... phase) {
        auto leavesToLink = [=](const Module &module, const Target &target) {
          return preparesForLink(module, phase...) || target.awaitsLink(module);
        };
        addStage(passes, Stage::Lower, {Scope::OneUnit, leavesToLink});
      });

  // A link brings in the OpenMP runtime, which must be prepared too.
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      adding(Stage::Prepare, Scope::LinkedProgram));
  builder.registerFullLinkTimeOptimizationLastEPCallback(
      adding(Stage::Lower, Scope::LinkedProgram));
}

} // namespace
} // namespace warpstack

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "warpstack", WARPSTACK_VERSION,
          warpstack::registerPasses};
}
