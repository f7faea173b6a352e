// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/ir/DeviceCompiler.h"

#include "tools/warpstack/Installation.h"
#include "tools/warpstack/package/Guard.h"
#include "tools/warpstack/package/ir/Backend.h"
#include "tools/warpstack/package/ir/Compatibility.h"
#include "tools/warpstack/package/ir/Modules.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace warpstack::package {
namespace {

/// Enough for every architecture up to sm_90.
constexpr unsigned OldestPtx = 78;

struct Processor {
  std::string name;
  std::string features;
};

StringRef attribute(const Function &function, StringRef name) {
  return function.getFnAttribute(name).getValueAsString();
}

Processor chooseNvidia(const Module &module, StringRef arch) {
  unsigned number = 0;
  StringRef suffix = arch.substr(3);
  suffix.consumeInteger(10, number);
  // ptxas and the driver take PTX for any earlier architecture.
  if (number > NewestNvidiaArch)
    return chooseNvidia(module, "sm_90");
  unsigned ptx = number > 90 ? 88 : suffix.empty() ? OldestPtx : 80;
  for (const Function &function : module)
    for (StringRef feature : split(attribute(function, "target-features"), ','))
      if (unsigned own = 0;
          feature.consume_front("+ptx") && !feature.getAsInteger(10, own))
        ptx = std::max(ptx, own);
  return {arch.str(), "+ptx" + std::to_string(ptx)};
}

/// An AMD architecture may have settings, as in gfx90a:xnack+.
Processor chooseAmd(StringRef arch) {
  auto [name, settings] = arch.split(':');
  std::vector<std::string> features;
  for (StringRef setting : split(settings, ':'))
    if (!setting.empty())
      features.push_back((setting.take_back() + setting.drop_back()).str());
  return {name.str(), join(features, ",")};
}

/// A function's own attributes win over the target machine's.
void retarget(Module &module, const Processor &processor) {
  for (Function &function : module) {
    if (function.isIntrinsic())
      continue;
    std::string features = processor.features;
    StringRef own = attribute(function, "target-features");
    if (attribute(function, "target-cpu") == processor.name && !own.empty())
      features = features.empty() ? own.str() : (own + "," + features).str();
    function.addFnAttr("target-cpu", processor.name);
    function.addFnAttr("target-features", features);
  }
}

Expected<const PassPlugin &> loadPlugin() {
  static std::string problem;
  static const std::optional<PassPlugin> plugin = [] {
    Expected<std::string> path =
        findInstalled("lib/warpstack/llvm-" + Twine(LLVM_VERSION_MAJOR) +
                          "/WarpstackPasses.so",
                      "the plugin for LLVM " + Twine(LLVM_VERSION_MAJOR));
    std::optional<PassPlugin> loaded;
    problem = toString(path ? PassPlugin::Load(*path).moveInto(loaded)
                            : path.takeError());
    return loaded;
  }();
  if (!plugin)
    return createStringError(problem);
  return *plugin;
}

/// The plugin leaves alone what it has processed before.
Error runPlugin(Module &module, TargetMachine &machine) {
  Expected<const PassPlugin &> plugin = loadPlugin();
  if (!plugin)
    return plugin.takeError();
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder(&machine);
  plugin->registerPassBuilderCallbacks(builder);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  ModulePassManager passes;
  if (Error error = builder.parsePassPipeline(passes, "warpstack"))
    return error;
  passes.run(module, modules);
  return Error::success();
}

/// Nothing links PTX after this, so the driver would be the first to notice.
Error checkSelfContained(const Module &module) {
  static constexpr StringLiteral FromDriver[] = {
      "vprintf", "malloc", "free", "__assertfail", "__nvvm_reflect"};
  for (const GlobalValue &global : module.global_values()) {
    global.removeDeadConstantUsers();
    if (global.isDeclaration() && !global.use_empty() &&
        !global.getName().starts_with("llvm.") &&
        global.getAddressSpace() != SharedAddressSpace &&
        !is_contained(FromDriver, global.getName()))
      return createStringError("it uses " + demangle(global.getName()) +
                               ", which it does not define; give `warpstack "
                               "split` the bitcode that does");
  }
  return Error::success();
}

Expected<std::string> compile(Module &module, IrContext &context,
                              std::string arch, bool usePlugin) {
  for (const Function &function : module)
    if (arch.empty())
      arch = attribute(function, "target-cpu");
  if (arch.empty())
    return createStringError("it names no architecture; give one with --arch");
  bool nvidia = tripleOf(module).isNVPTX();
  Processor processor = nvidia ? chooseNvidia(module, arch) : chooseAmd(arch);
  auto machine = createMachine(module, processor.name, processor.features);
  if (!machine)
    return machine.takeError();
  retarget(module, processor);
  module.setDataLayout((*machine)->createDataLayout());

  if (usePlugin)
    if (Error error = runPlugin(module, **machine))
      return error;
  if (Error error = context.takeError())
    return error;
  if (nvidia)
    if (Error error = checkSelfContained(module))
      return error;
  Expected<std::string> code = emitCode(module, **machine);
  if (code)
    if (Error error = context.takeError())
      return error;
  return code;
}

} // namespace

Expected<std::string> compileDeviceIr(StringRef ir, StringRef arch,
                                      bool usePlugin) {
  std::string code;
  // A crash abandons the action's frame, so all that it changes lives there.
  if (Error error = guarded("it does not compile", [&]() -> Error {
        IrContext context;
        Expected<std::unique_ptr<Module>> module = context.load(ir);
        if (!module)
          return module.takeError();
        return compile(**module, context, arch.str(), usePlugin).moveInto(code);
      }))
    return error;
  return code;
}

} // namespace warpstack::package
