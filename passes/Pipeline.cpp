// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/Pipeline.h"

#include "entry-abi/workarounds/All.h"
#include "passes/SoftStack.h"
#include "passes/control/ComputedGotos.h"
#include "passes/control/Jumps.h"
#include "passes/control/StaticGuards.h"
#include "passes/entries/ConstructorKernel.h"
#include "passes/entries/HostGuard.h"
#include "passes/frames/GenericCallees.h"
#include "passes/frames/Prepare.h"
#include "passes/libraries/CLibrary.h"
#include "passes/libraries/FileLibrary.h"
#include "passes/libraries/Flang.h"
#include "passes/libraries/Heap.h"
#include "passes/programs/EmptyAssembly.h"
#include "passes/programs/LargePrograms.h"
#include "passes/programs/LongDoubles.h"
#include "passes/programs/Main.h"
#include "passes/programs/PackedVariables.h"
#include "passes/programs/Reach.h"
#include "passes/recursion/PointerCycles.h"
#include "passes/support/Changed.h"
#include "passes/support/Trace.h"
#include "passes/targets/Target.h"
#include "passes/workarounds/CopiedStructures.h"
#include "passes/workarounds/Passes.h"
#include "passes/workarounds/Switch.h"

#include "llvm/IR/DiagnosticHandler.h"

using namespace llvm;

namespace warpstack {
namespace {

/// What a pass may take, after the module.
struct Inputs {
  Module &module;
  /// Null for the host.
  const Target *target;
  Scope scope;
  FunctionAnalysisManager &analyses;

  void give(void (*run)(Module &)) const { run(module); }
  void give(void (*run)(Module &, const Target &)) const {
    run(module, *target);
  }
  void give(void (*run)(Module &, const Target &, Scope)) const {
    run(module, *target, scope);
  }
  void give(void (*run)(Module &, FunctionAnalysisManager &)) const {
    run(module, analyses);
  }
};

template <auto Function>
void run(const Inputs &inputs) {
  inputs.give(Function);
}

enum Modules {
  Any,
  Host,
  Device,
  /// Device modules that a link will lower, and those that it will not.
  BeforeLink,
  Final,
};

struct PassRow {
  StringLiteral name;
  Stage stage;
  Modules modules;
  void (*run)(const Inputs &);
  /// The row of the table that says whether it runs.
  std::optional<workarounds::OfLlvm> workaround = std::nullopt;
};

void checkInput(Module &module) {
  if (std::optional<std::string> mistake = workarounds::checkSwitch())
    module.getContext().emitError("warpstack: " + *mistake);
  if (Triple(module.getTargetTriple()).getArch() == Triple::nvptx)
    module.getContext().emitError("warpstack needs 64-bit pointers: compile "
                                  "for nvptx64");
}

void finish(Module &module) {
  forgetChangedFunctions(module);
  printStatisticsIfAsked();
}

#define PASS(name, stage, modules, function)                                   \
  PassRow { "warpstack-" name, Stage::stage, modules, run<function> }
#define WORKAROUND(name, stage, modules, function)                             \
  PassRow {                                                                    \
    "warpstack-" name, Stage::stage, modules, run<function>,                   \
        workarounds::OfLlvm(name)                                              \
  }

constexpr PassRow Passes[] = {
    PASS("check-input", Prepare, Any, checkInput),
    WORKAROUND("region-names", Prepare, Any, nameRegionsAfterUnit),
    WORKAROUND("replaced-variables", Prepare, Any, dropVariableUses),
    PASS("host-constructors", Prepare, Host, leaveConstructorsToDevice),
    PASS("host-guard", Prepare, Host, addHostGuard),
    WORKAROUND("nowait-copies", Prepare, Host, copyDataForDeferredRegions),
    PASS("mark-firstprivate", Prepare, Host, markFirstPrivateLaunches),
    WORKAROUND("stray-locations", Prepare, Device, dropStrayLocations),
    WORKAROUND("variable-reductions", Prepare, Device, lengthenReductions),
    WORKAROUND("atomic-updates", Prepare, Device, orderAtomicUpdates),
    WORKAROUND("fences", Prepare, Device, replaceFences),
    PASS("main", Prepare, Device, connectMain),
    PASS("flang-calls", Prepare, Device, prepareFlangCalls),
    PASS("heap-calls", Prepare, Device, prepareHeapCalls),
    PASS("empty-assembly", Prepare, Device, fitEmptyAssembly),
    PASS("computed-gotos", Prepare, Device, lowerComputedGotos),
    PASS("static-guards", Prepare, Device, waitAfterStaticGuards),
    PASS("jumps", Prepare, Device, lowerJumps),
    PASS("note-chains", Prepare, Device, noteChains),
    PASS("large-programs", Prepare, Device, restrainOptimizer),
    PASS("file-calls", Prepare, Device, prepareFileCalls),
    PASS("library-calls", Prepare, Device, prepareCLibraryCalls),
    WORKAROUND("dynamic-schedules", Prepare, Device, replaceDynamicSchedules),
    PASS("prepare", Prepare, Device, prepareModule),
    WORKAROUND("small-teams", Prepare, Device, allowSmallTeams),
    WORKAROUND("kernel-ends", Prepare, Device, fenceKernelEnds),
    WORKAROUND("locks", Prepare, Device, replaceLocks),
    WORKAROUND("tasks", Prepare, Device, replaceTasks),
    WORKAROUND("serial-regions", Prepare, Device, correctSerialRegions),
    WORKAROUND("partial-teams", Prepare, Device, allowPartialTeams),
    WORKAROUND("recursive-regions", Prepare, Device, admitRecursiveRegions),
    WORKAROUND("recursive-functions", Prepare, Device,
               shieldRecursiveFunctions),

    PASS("drop-shields", Lower, Device, dropShields),
    WORKAROUND("copied-structures", Lower, Device, dropWrongCasts),
    PASS("preview", Lower, BeforeLink, previewSoftStacks),
    WORKAROUND("impossible-calls", Lower, Final, removeImpossibleCalls),
    WORKAROUND("group-null", Lower, Device, correctGroupNulls),
    WORKAROUND("local-atomics", Lower, Final, allowLocalAtomics),
    PASS("c-library", Lower, Final, linkCLibrary),
    PASS("file-library", Lower, Final, linkFileLibrary),
    PASS("flang-runtime", Lower, Final, refuseFlangRuntime),
    PASS("heap", Lower, Final, markHeap),
    PASS("long-doubles", Lower, Final, refuseLongDoubles),
    PASS("reach", Lower, Final, keepWhatCanRun),
    PASS("constructors", Lower, Final, defineConstructorKernel),
    WORKAROUND("unread-structures", Lower, Final, defineByValueOperands),
    WORKAROUND("variable-aliases", Lower, Final, resolveVariableAliases),
    WORKAROUND("wide-conversions", Lower, Final, expandWideConversions),
    PASS("pointer-cycles", Lower, Final, resolvePointerCycles),
    PASS("generic-callees", Lower, Final, makeCalleesGeneric),
    PASS("soft-stacks", Lower, Final, lowerSoftStacks),
    PASS("pack-variables", Lower, Final, packVariables),
    WORKAROUND("unplaced-variables", Lower, Final, dropUnplacedVariables),
    WORKAROUND("calls-after-traps", Lower, Final, outlineTraps),
    WORKAROUND("narrow-divisions", Lower, Final, hideWidthsFromDivisions),
    WORKAROUND("vector-casts", Lower, Final, splitVectorCasts),
    WORKAROUND("write-backs", Lower, Final, awaitWriteBacks),
    WORKAROUND("half-registers", Lower, Final, avoidHalfRegisters),
    // These two each hold several workarounds.
    PASS("shape-loops", Lower, Final, shapeLoops),
    PASS("register-allocation", Lower, Device, steerRegisterAllocation),
    WORKAROUND("orphaned-functions", Lower, Device, removeDeadCalls),
    PASS("finish", Lower, Any, finish),
};

bool takes(const PassRow &pass, const Module &module, const Target *target,
           const Placement &placement) {
  if (pass.workaround && !isOn(*pass.workaround, module))
    return false;
  if (pass.modules == Any)
    return true;
  if (!target)
    return pass.modules == Host;
  bool awaitsLink =
      placement.leavesToLink && placement.leavesToLink(module, *target);
  return pass.modules == Device ||
         pass.modules == (awaitsLink ? BeforeLink : Final);
}

/// The pass manager knows a pass by its class, so each row needs its own.
template <size_t Row>
struct NamedPass : PassInfoMixin<NamedPass<Row>> {
  explicit NamedPass(Placement placement) : placement(std::move(placement)) {}

  static StringRef name() { return Passes[Row].name; }

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) {
    std::unique_ptr<Target> target = createTarget(module);
    // After an error the module may be in no state to go on with.
    if (module.getContext().getDiagHandlerPtr()->HasErrors ||
        !takes(Passes[Row], module, target.get(), placement))
      return PreservedAnalyses::all();
    Passes[Row].run(
        {module, target.get(), placement.scope,
         analyses.getResult<FunctionAnalysisManagerModuleProxy>(module)
             .getManager()});
    return PreservedAnalyses::none();
  }

  Placement placement;
};

/// Returns whether any row was wanted.
bool addPasses(ModulePassManager &passes, const Placement &placement,
               function_ref<bool(const PassRow &)> isWanted) {
  [&]<size_t... Row>(std::index_sequence<Row...>) {
    ((isWanted(Passes[Row]) ? passes.addPass(NamedPass<Row>(placement))
                            : void()),
     ...);
  }(std::make_index_sequence<std::size(Passes)>());
  return any_of(Passes, isWanted);
}

} // namespace

void addStage(ModulePassManager &passes, Stage stage,
              const Placement &placement) {
  // A link's host code has been prepared, and then optimized beyond knowing.
  bool isLink = placement.scope == Scope::LinkedProgram;
  addPasses(passes, placement, [&](const PassRow &pass) {
    return pass.stage == stage && !(isLink && pass.modules == Host);
  });
}

bool addPassByName(ModulePassManager &passes, StringRef name,
                   const Placement &placement) {
  return addPasses(passes, placement,
                   [&](const PassRow &pass) { return pass.name == name; });
}

void registerPassNames(PassInstrumentationCallbacks &callbacks) {
  for (const PassRow &pass : Passes)
    callbacks.addClassToPassName(pass.name, pass.name);
}

} // namespace warpstack
