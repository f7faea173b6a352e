// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Places the passes in the pipelines of Clang, opt and the device link.
#include "passes/AmdgcnBackEnd.h"
#include "passes/CLibrary.h"
#include "passes/Compat.h"
#include "passes/FirstPrivate.h"
#include "passes/HostGuard.h"
#include "passes/ImpossibleCalls.h"
#include "passes/PassPlugin.h"
#include "passes/Prepare.h"
#include "passes/SoftStack.h"
#include "passes/Target.h"
#include "passes/files/FileLibrary.h"

#include "llvm/Passes/PassBuilder.h"

#include <functional>

using namespace llvm;

namespace warpstack {
namespace {

using DeviceAction = std::function<void(Module &, const Target &)>;

bool prepareHost(Module &module) {
  bool guarded = addHostGuard(module);
  return markFirstPrivateLaunches(module) || guarded;
}

/// Runs an action on device modules, and prepares the others.
struct WarpstackPass : PassInfoMixin<WarpstackPass> {
  explicit WarpstackPass(DeviceAction action) : action(std::move(action)) {}

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    if (std::unique_ptr<Target> target = createTarget(module))
      action(module, *target);
    else if (!prepareHost(module))
      return PreservedAnalyses::all();
    return PreservedAnalyses::none();
  }

  /// Also for functions marked optnone.
  static bool isRequired() { return true; }

  DeviceAction action;
};

void prepareUnit(Module &module, const Target &target) {
  prepareFileCalls(module, target);
  prepareCLibraryCalls(module, target);
  prepareModule(module);
}

void lower(Module &module, const Target &target, Scope scope) {
  removeImpossibleCalls(module);
  linkCLibrary(module, target);
  linkFileLibrary(module, target, scope);
  lowerSoftStacks(module, target, scope);
}

void lowerUnit(Module &module, const Target &target) {
  lower(module, target, Scope::OneUnit);
}

void lowerProgram(Module &module, const Target &target) {
  lower(module, target, Scope::LinkedProgram);
}

void prepareBackEnd(Module &module, const Target &) {
  removeDeadCalls(module);
  setRegisterOptions(module);
}

bool addNamedPass(StringRef name, ModulePassManager &passes,
                  ArrayRef<PassBuilder::PipelineElement>) {
  bool whole = name == "warpstack<whole-program>";
  if (!whole && name != "warpstack")
    return false;
  passes.addPass(WarpstackPass(prepareUnit));
  passes.addPass(WarpstackPass(whole ? lowerProgram : lowerUnit));
  passes.addPass(WarpstackPass(prepareBackEnd));
  return true;
}

void registerPasses(PassBuilder &builder) {
  builder.registerPipelineParsingCallback(addNamedPass);

  // First, while sizes and OpenMP's calls are as the front end wrote them. A
  // link brings in the OpenMP runtime, which needs the same treatment.
  auto prepare = [](ModulePassManager &passes, OptimizationLevel) {
    passes.addPass(WarpstackPass(prepareUnit));
  };
  builder.registerPipelineStartEPCallback(prepare);
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(prepare);

  // Last, so that only what the optimizer could not remove is moved, and in
  // the link if there is one, where every caller is known.
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel, auto... phase) {
        passes.addPass(WarpstackPass([=](Module &module, const Target &target) {
          if (preparesForLink(module, phase...) || target.awaitsLink(module))
            previewSoftStacks(module);
          else
            lowerUnit(module, target);
        }));
        passes.addPass(WarpstackPass(prepareBackEnd));
      });
  builder.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel) {
        passes.addPass(WarpstackPass(lowerProgram));
        passes.addPass(WarpstackPass(prepareBackEnd));
      });
}

} // namespace
} // namespace warpstack

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "warpstack", WARPSTACK_VERSION,
          warpstack::registerPasses};
}
