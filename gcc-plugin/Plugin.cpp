// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The plugin's entry point: checks the compiler and registers the passes.
#include "gcc-plugin/Capture.h"
#include "gcc-plugin/Passes.h"
#include "gcc-plugin/WholeWarp.h"
#include "gcc-plugin/files/ConsoleCalls.h"
#include "gcc-plugin/files/FileNames.h"
#include "gcc-plugin/files/GcnFiles.h"
#include "gcc-plugin/gcn/Rewrite.h"
#include "gcc-plugin/gcn/Teams.h"
#include "gcc-plugin/nvptx/Rewrite.h"
#include "gcc-plugin/nvptx/Teams.h"

#include "gcc-plugin/Gcc.h"

#include "plugin-version.h"

namespace warpstack::gcc {
namespace {

enum class Target { Nvptx, Amdgcn };

/// runtime-stubs/device/gcc/Taskloop.cpp has these, with the prefix.
constexpr std::string_view Taskloops[] = {"GOMP_taskloop", "GOMP_taskloop_ull"};
constexpr char TaskloopPrefix[] = "__warpstack_checked_";

/// GCC's own test also compares the configure lines, which differ between the
/// host compiler, whose headers we have, and an offload compiler.
std::optional<Target> checkCompiler(const plugin_gcc_version &running) {
  if (std::string_view(running.basever) != gcc_version.basever) {
    error("warpstack: this plugin was built for GCC %s and cannot run in GCC "
          "%s; rebuild it against the plugin headers of that release",
          gcc_version.basever, running.basever);
    return std::nullopt;
  }
  std::string_view configuration = running.configuration_arguments;
  if (std::string_view(lang_hooks.name) == "GNU GIMPLE") {
    if (configuration.find("--target=nvptx-none") != configuration.npos)
      return Target::Nvptx;
    if (configuration.find("--target=amdgcn-amdhsa") != configuration.npos)
      return Target::Amdgcn;
  }
  error("warpstack: this plugin runs in the offload compiler for nvptx or "
        "amdgcn; load it with %<-foffload-options=-fplugin=FILE%>");
  return std::nullopt;
}

void addGimplePass(const char *plugin, pass_positioning_ops side,
                   const char *neighbour, const char *name,
                   FunctionPass::Run run) {
  addPass(plugin, side, neighbour, new FunctionPass(GIMPLE_PASS, name, run));
}

/// The pass `nrv` crashes on a structure that the device returns in memory and
/// the host, for which the function was lowered, in registers.
void skipNamedReturnValues(void *runs, void *) {
  if (current_pass->name && std::string_view(current_pass->name) == "nrv")
    *static_cast<bool *>(runs) = false;
}

void registerCommonPasses(const char *plugin, const Options &options) {
  register_callback(plugin, PLUGIN_OVERRIDE_GATE, skipNamedReturnValues,
                    nullptr);
  // Before anything decides by a symbol's name or visibility, and again for the
  // aliases that those passes make.
  for (int event : {PLUGIN_ALL_IPA_PASSES_START, PLUGIN_ALL_IPA_PASSES_END})
    register_callback(
        plugin, event, [](void *, void *) { resolveAliases(); }, nullptr);
  if (options.openMp && !options.library)
    register_callback(
        plugin, PLUGIN_ALL_IPA_PASSES_START,
        options.tagged()
            ? +[](void *, void *) { redirectFileNames(Formats::Move); }
            : +[](void *,
                  void *) { redirectFileNames(Formats::StayWithNewlib); },
        nullptr);
  if (options.launchBringsStacks())
    register_callback(
        plugin, PLUGIN_ALL_IPA_PASSES_START,
        [](void *, void *) { redirectFunctions(Taskloops, TaskloopPrefix); },
        nullptr);
  // OpenACC code has no file library, and keeps the target's printf.
  if (!options.openMp && !options.library)
    register_callback(
        plugin, PLUGIN_ALL_IPA_PASSES_START,
        [](void *, void *) { respellConsoleCalls(); }, nullptr);
  // By now the variables are marked as needed.
  if (options.library)
    register_callback(
        plugin, PLUGIN_ALL_IPA_PASSES_END,
        [](void *, void *) { forgetOffloadVariables(); }, nullptr);

  // After inlining, which brings in the paths of callees.
  addGimplePass(plugin, PASS_POS_INSERT_BEFORE, "ehdisp", "warpstack-unwind",
                removeExceptionPaths);
  addGimplePass(plugin, PASS_POS_INSERT_BEFORE, "optimized",
                "*warpstack-throws", abortInsteadOfThrowing);
  // In an archive the attribute has a meaning of ours.
  if (!options.library)
    addGimplePass(plugin, PASS_POS_INSERT_BEFORE, "optimized",
                  "*warpstack-protector", removeStackProtector);
  addGimplePass(plugin, PASS_POS_INSERT_BEFORE, "optimized", "*warpstack-empty",
                passEmptyClassesAsOthers);
  // Before `stdarg` expands va_arg.
  addGimplePass(plugin, PASS_POS_INSERT_AFTER, "ompdevlow", "*warpstack-lists",
                retypeArgumentLists);
  // Late, when no call will be folded any more. An archive does it for itself.
  if (!options.library)
    addGimplePass(plugin, PASS_POS_INSERT_BEFORE, "optimized",
                  "*warpstack-newlib", passArgumentListsByValue);
  // After inlining, and before jump threading can copy a malloc or its free.
  if (options.openMp)
    addGimplePass(plugin, PASS_POS_INSERT_AFTER, "ompdevlow",
                  "warpstack-arrays", moveFortranArrays);
}

void prepareFrames(const char *plugin) {
  keepAlignments();
  // Late, so that allocas of a constant size have become plain arrays.
  addGimplePass(plugin, PASS_POS_INSERT_BEFORE, "optimized", "*warpstack-sizes",
                limitAllocaSizes);
}

void registerNvptxPasses(const char *plugin, Options &options) {
  if (options.launchBringsStacks())
    register_callback(
        plugin, PLUGIN_ALL_IPA_PASSES_START,
        [](void *, void *) {
          redirectFunctions(nvptx::TeamsFunctions, TeamsPrefix);
        },
        nullptr);
  addGimplePass(plugin, PASS_POS_INSERT_BEFORE, "optimized",
                "*warpstack-structures", alignSmallStructures);
  addGimplePass(plugin, PASS_POS_INSERT_BEFORE, "optimized",
                "*warpstack-fortran-calls", completeFortranDeclarations);
  // OpenACC code has no soft stack here.
  if (options.openMp) {
    prepareFrames(plugin);
    register_callback(
        plugin, PLUGIN_ALL_IPA_PASSES_START,
        [](void *, void *kept) {
          markWholeWarpFunctions(*static_cast<const Options *>(kept));
        },
        &options);
    // `ompdevlow` lays out the variables of each lane.
    addGimplePass(plugin, PASS_POS_INSERT_BEFORE, "ompdevlow",
                  "warpstack-lanes", separateLaneVariables);
    // Fortran's arrays have become allocas, and no size has been propagated.
    addGimplePass(plugin, PASS_POS_INSERT_AFTER, "warpstack-arrays",
                  "*warpstack-lane-sizes", hideLaneAllocaSizes);
    // Late, when complex arithmetic has become calls.
    addGimplePass(plugin, PASS_POS_INSERT_BEFORE, "optimized",
                  "*warpstack-lane-results", separateLaneResults);
    // Late, when the optimizers have made their last variable.
    addGimplePass(plugin, PASS_POS_INSERT_BEFORE, "optimized",
                  "*warpstack-alignments", placeOverAlignedVariables);
  }
  captureUnit(plugin, options, nvptx::rewriteUnit);
}

void registerAmdgcnPasses(const char *plugin, const Options &options) {
  if (options.launchBringsStacks())
    register_callback(
        plugin, PLUGIN_ALL_IPA_PASSES_START,
        [](void *, void *) {
          redirectFunctions(gcn::TeamsFunctions, TeamsPrefix);
        },
        nullptr);
  if (options.launchBringsStacks() && !options.library)
    register_callback(
        plugin, PLUGIN_ALL_IPA_PASSES_START,
        [](void *, void *) {
          redirectFunctions(gcn::FortranStatements, gcn::StatementPrefix);
        },
        nullptr);
  prepareFrames(plugin);
  addGimplePass(plugin, PASS_POS_INSERT_BEFORE, "optimized", "*warpstack-marks",
                markAllocations);
  captureUnit(plugin, options, gcn::rewriteUnit);
}

} // namespace
} // namespace warpstack::gcc

#pragma GCC visibility push(default)

/// The licence, Apache 2.0, is compatible with version 3 of the GPL.
int plugin_is_GPL_compatible;

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version) {
  using namespace warpstack::gcc;
  std::optional<Target> target = checkCompiler(*version);
  if (!target)
    return 1;
  // Callbacks refer to it.
  static std::optional<Options> options = readOptions(*plugin);
  if (!options)
    return 1;
  static plugin_info description = {
      WARPSTACK_VERSION, "Checked and sized soft stacks. Options: abi=1 keeps "
                         "GCC's entry; library builds a device archive."};
  register_callback(plugin->base_name, PLUGIN_INFO, nullptr, &description);
  registerCommonPasses(plugin->base_name, *options);
  if (target == Target::Nvptx)
    registerNvptxPasses(plugin->base_name, *options);
  else
    registerAmdgcnPasses(plugin->base_name, *options);
  return 0;
}

#pragma GCC visibility pop
