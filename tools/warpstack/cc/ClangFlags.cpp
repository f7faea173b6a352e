// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/cc/ClangFlags.h"

#include "entry-abi/workarounds/Llvm.h"
#include "tools/warpstack/CudaToolkit.h"
#include "tools/warpstack/Installation.h"
#include "tools/warpstack/Process.h"
#include "tools/warpstack/cc/ClangTargets.h"
#include "tools/warpstack/cc/CudaFlags.h"
#include "tools/warpstack/cc/PtxasFlags.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace warpstack {
namespace {

/// Clang 19's libomptarget refuses the cubins of any later CUDA, and the
/// program then runs on the host without a word.
constexpr unsigned NewestCudaForOpenMp = 12;

bool isOn(workarounds::OfLlvm workaround) {
  return workaround->isOn(OpenMpClang, workarounds::Both);
}

Expected<std::string> chooseCudaForOpenMp(const Invocation &invocation) {
  std::vector<CudaToolkit> toolkits;
  if (std::optional<StringRef> given = invocation.lastValue("--cuda-path=")) {
    std::optional<CudaToolkit> toolkit = readCudaToolkit(*given);
    if (!toolkit)
      return given->str(); // Clang knows more layouts, and will say.
    toolkits = {*toolkit};
  } else if (Error error = findCudaToolkits().moveInto(toolkits)) {
    return error;
  }

  std::string found;
  for (const CudaToolkit &toolkit : toolkits) {
    if (toolkit.majorVersion <= NewestCudaForOpenMp || !isOn("newer-cubins"))
      return toolkit.root;
    found += (found.empty() ? "only CUDA " : ", and CUDA ") +
             std::to_string(toolkit.majorVersion) + " in " + toolkit.root;
  }
  return createStringError(
      "Clang 19 needs CUDA 12 or older, since its libomptarget refuses newer "
      "cubins and runs the program on the host; found " +
      (found.empty() ? "no CUDA" : found) +
      ". Install CUDA 12 (scripts/setup does, from conda-forge) and name it "
      "with --cuda-path=DIR or WARPSTACK_CUDA_ROOT");
}

Error addNvptxToolchain(const Invocation &invocation,
                        const std::string &libraries, AddedFlags &flags) {
  Expected<std::string> cuda = chooseCudaForOpenMp(invocation);
  if (!cuda)
    return cuda.takeError();
  flags.compile.push_back("--cuda-path=" + *cuda);
  if (invocation.has("-fno-offload-lto"))
    flags.compile.push_back("--libomptarget-nvptx-bc-path=" + libraries);
  else
    flags.compile.emplace_back("-foffload-lto");
  keepPtx(invocation, flags);

  // With no -O the device link would optimize, which ptxas refuses for -g. And
  // at -O0 the back end crashes on unused parts of the device runtime.
  if (isOn("unused-runtime") &&
      (invocation.lastValue("-O") == "0" || debugsDeviceCode(invocation)))
    append_range(flags.link,
                 std::array{"-O0", "-Xlinker",
                            "--offload-opt=-passes=lto<O0>,globaldce"});
  return Error::success();
}

void addAmdgcnToolchain(const Invocation &invocation, ClangTargets targets,
                        AddedFlags &flags) {
  constexpr char DebianBitcode[] = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode";
  if (invocation.values("--rocm-").empty() && sys::fs::exists(DebianBitcode))
    flags.compile.push_back(std::string("--rocm-device-lib-path=") +
                            DebianBitcode);
  // The back end crashes on any unused internal function, and a link below -O2
  // leaves some. Where NVPTX allows no optimization, its flags remove them.
  StringRef level = invocation.lastValue("-O").value_or("2");
  if (isOn("unoptimized-link") && (is_contained({"", "1", "g"}, level) ||
                                   (level == "0" && !targets.nvidia)))
    flags.link.emplace_back("-Wl,--opt-level=O2");
}

/// What Clang 19 needs to build an OpenMP program that runs at all.
Error addOpenMpToolchain(const Invocation &invocation, ClangTargets targets,
                         unsigned version, AddedFlags &flags) {
  if (version != OpenMpClang)
    return createStringError("OpenMP offloading is supported with Clang 19, "
                             "and this is Clang " +
                             Twine(version));
  Expected<std::string> resources =
      captureOutput({invocation.compiler(), "-print-resource-dir"});
  if (!resources)
    return resources.takeError();
  // The resource folder is LIB/clang/VERSION.
  std::string libraries =
      sys::path::parent_path(sys::path::parent_path(*resources)).str();
  flags.link.push_back("-Wl,-rpath," + libraries);
  if (targets.amd)
    addAmdgcnToolchain(invocation, targets, flags);
  if (targets.nvidia)
    return addNvptxToolchain(invocation, libraries, flags);
  return Error::success();
}

std::string hashMacros(const Invocation &invocation) {
  std::string all;
  for (StringRef prefix : {"-D", "-U", "-I", "-include", "-imacros"})
    all += join(invocation.options(prefix), " ");
  return utohexstr(xxh3_64bits(all));
}

Error addPlugins(const Invocation &invocation, ClangTargets targets,
                 unsigned version, const LauncherOptions &options,
                 AddedFlags &flags) {
  Language language = targets.language;
  std::string folder = "lib/warpstack/llvm-" + std::to_string(version);
  Expected<std::string> passes =
      findInstalled(folder + "/WarpstackPasses.so",
                    "the plugins for Clang " + Twine(version));
  if (!passes)
    return passes.takeError();
  flags.compile.push_back("-fplugin=" +
                          installedPath(folder + "/WarpstackClang.so"));
  flags.compile.push_back("-fpass-plugin=" + *passes);
  append_range(flags.compile, std::array<std::string, 2>{
                                  "-isystem", installedPath("include")});
  if (language != Language::DeviceOnly)
    flags.compile.push_back("-isystem" +
                            installedPath("lib/warpstack/wrappers"));

  std::vector<std::string> passOptions;
  if (options.frameThreshold)
    passOptions.push_back("-warpstack-frame-threshold=" +
                          std::to_string(*options.frameThreshold));
  if (language == Language::Cuda && !invocation.has("-fgpu-rdc"))
    passOptions.emplace_back("-warpstack-whole-program");
  if (language == Language::OpenMp)
    passOptions.push_back("-warpstack-unit=" + hashMacros(invocation));
  // Clang reads -mllvm options before it loads pass plugins.
  if (!passOptions.empty())
    flags.compile.push_back("-fplugin=" + *passes);
  for (const std::string &option : passOptions)
    append_range(flags.compile, std::array<std::string, 4>{"-Xclang", "-mllvm",
                                                           "-Xclang", option});

  if (language == Language::DeviceOnly && targets.amd)
    flags.link.push_back("-Wl,--load-pass-plugin=" + *passes);
  if (language == Language::Cuda)
    addCudaAdapter(flags);
  if (language == Language::Cuda && invocation.has("-foffload-lto"))
    append_range(flags.link,
                 std::array<std::string, 2>{
                     "-Xlinker", "--offload-opt=-load-pass-plugin=" + *passes});
  if (language == Language::OpenMp)
    append_range(flags.link,
                 std::array<std::string, 5>{
                     "-Xlinker", "--offload-opt=-load-pass-plugin=" + *passes,
                     "-L" + installedPath("lib"), "-lwarpstack-omptarget",
                     "-Wl,-rpath," + installedPath("lib")});
  return Error::success();
}

} // namespace

Expected<AddedFlags> clangFlags(const Invocation &invocation, unsigned version,
                                const LauncherOptions &options) {
  AddedFlags flags;
  ClangTargets targets;
  if (Error error = findClangTargets(invocation, version).moveInto(targets))
    return error;
  Language language = targets.language;
  if (language == Language::HostOnly)
    return flags;
  if (language == Language::Cuda && targets.amd)
    return createStringError("offloading to AMD targets needs -fopenmp, also "
                             "in the link; HIP is not supported");

  // Not every step uses every flag, and a build may have -Werror.
  flags.compile.emplace_back("--start-no-unused-arguments");
  if (language == Language::OpenMp)
    if (Error error = addOpenMpToolchain(invocation, targets, version, flags))
      return error;
  if (options.usePlugin)
    if (Error error = addPlugins(invocation, targets, version, options, flags))
      return error;
  if (language == Language::Cuda)
    if (Error error = addCudaToolchain(invocation, version, flags))
      return error;
  flags.compile.emplace_back("--end-no-unused-arguments");
  // The libraries are for the last link, and a partial one cannot take them.
  if (language == Language::Cuda && invocation.has("-r") &&
      !invocation.has("-fgpu-rdc"))
    flags.link.clear();
  return flags;
}

} // namespace warpstack
