// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/cc/ClangOpenMp.h"

#include "entry-abi/releases/Clang.h"
#include "entry-abi/workarounds/Llvm.h"
#include "tools/warpstack/CudaToolkit.h"
#include "tools/warpstack/Installation.h"
#include "tools/warpstack/Process.h"
#include "tools/warpstack/cc/ImpliedFlags.h"
#include "tools/warpstack/cc/PtxasFlags.h"
#include "tools/warpstack/cc/RocmFlags.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warpstack {
namespace {

/// The last that every libomptarget accepts the cubins of.
constexpr unsigned PortableCuda = 12;

class OpenMpFlags {
public:
  OpenMpFlags(const Invocation &invocation, const Toolchain &toolchain,
              ClangTargets targets, AddedFlags &flags)
      : invocation(invocation), toolchain(toolchain), targets(targets),
        flags(flags) {}

  Error add() {
    if (Error error = invocation.ask("-print-resource-dir").moveInto(resources))
      return error;
    if (Error error = addRuntime())
      return error;
    if (isOn("complex-float128"))
      append_range(flags.compile,
                   std::array{"-Xarch_device", "-D__TC__=__DC__"});
    if (targets.amd)
      addAmdgcn();
    return targets.nvidia ? addNvptx() : Error::success();
  }

private:
  bool isOn(workarounds::OfLlvm workaround) const {
    return workaround->isOn(toolchain.release, targets.bits());
  }

  bool hasDeviceRuntime(StringRef folder) const {
    return all_of(targets.triples(), [&](StringRef triple) {
      return sys::fs::exists(folder + "/" + triple + "/libompdevice.a");
    });
  }

  /// The toolchain's own if it has one, and else what scripts/setup has built.
  Error addRuntime() {
    // The resource folder is LIB/clang/VERSION.
    libraries = sys::path::parent_path(sys::path::parent_path(resources)).str();
    bool isByTriple = releases::hasRuntimeByTriple(toolchain.release);
    if (isByTriple && !hasDeviceRuntime(libraries) &&
        !invocation.has("-nogpulib")) {
      std::string ours = installedPath(toolchain.folder() + "openmp");
      libraries = ours + "/lib";
      if (!hasDeviceRuntime(libraries))
        return createStringError(
            "this " + toolchain.name() +
            " has no device runtime for OpenMP. On Debian, build one with: "
            "scripts/openmp-runtime " +
            Twine(toolchain.release) + " " + ours);
      flags.compile.push_back("-isystem" + ours + "/include");
      flags.link.push_back("-L" + libraries);
    }
    flags.link.push_back("-Wl,-rpath," + libraries);
    if (isByTriple)
      for (StringRef triple : targets.triples())
        addForDeviceLinker(flags, triple, "-L" + libraries + "/" + triple);
    return Error::success();
  }

  Expected<std::string> chooseCuda() const {
    std::vector<CudaToolkit> toolkits;
    if (std::optional<StringRef> given = invocation.lastValue("--cuda-path=")) {
      std::optional<CudaToolkit> toolkit = readCudaToolkit(*given);
      if (!toolkit)
        return given->str(); // Clang knows more layouts, and will say.
      toolkits = {*toolkit};
    } else if (Error error = findCudaToolkits().moveInto(toolkits)) {
      return error;
    }

    bool needsPortable = isOn("newer-cubins");
    std::string found;
    for (const CudaToolkit &toolkit : toolkits) {
      if (toolkit.majorVersion <= PortableCuda || !needsPortable)
        return toolkit.root;
      found += (found.empty() ? "only CUDA " : ", and CUDA ") +
               std::to_string(toolkit.majorVersion) + " in " + toolkit.root;
    }
    return createStringError(
        toolchain.name() +
        (needsPortable ? " needs CUDA 12 or older, since its libomptarget "
                         "refuses newer cubins and runs the program on the host"
                       : " needs CUDA's ptxas and nvlink") +
        "; found " + (found.empty() ? "no CUDA" : found) +
        ". Install CUDA 12 (scripts/setup does, given micromamba or conda) and "
        "name it "
        "with --cuda-path=DIR or WARPSTACK_CUDA_ROOT");
  }

  Error addNvptx() {
    Expected<std::string> cuda = chooseCuda();
    if (!cuda)
      return cuda.takeError();
    flags.compile.push_back("--cuda-path=" + *cuda);
    flags.compile.emplace_back("-Wno-unknown-cuda-version");
    if (!invocation.has("-fno-offload-lto"))
      flags.compile.emplace_back("-foffload-lto");
    if (releases::hasRuntimeByTriple(toolchain.release))
      flags.compile.push_back("--libomptarget-nvptx-bc-path=" + libraries +
                              "/" + NvptxTriple + "/libomptarget-nvptx.bc");
    else if (invocation.has("-fno-offload-lto"))
      flags.compile.push_back("--libomptarget-nvptx-bc-path=" + libraries);
    keepPtx(invocation, flags);
    if (debugsDeviceCode(invocation))
      markAsDebugged(invocation, flags);
    keepPtxInDeviceLink(toolchain, *cuda, flags);

    // With no -O the device link would optimize, which ptxas refuses for -g.
    // And at -O0 the back end crashes on unused parts of the device runtime.
    if (isOn("unused-runtime") &&
        (invocation.lastValue("-O") == "0" || debugsDeviceCode(invocation)))
      append_range(flags.link,
                   std::array{"-O0", "-Xlinker",
                              "--offload-opt=-passes=lto<O0>,globaldce"});
    return Error::success();
  }

  void addAmdgcn() {
    // Older libraries read a variable that Clang no longer gives them.
    if (auto folder =
            findRocmLibraries(invocation, toolchain, resources, flags))
      if (std::string mode = *folder + "/oclc_daz_opt_off.bc";
          isOn("denormal-mode") && sys::fs::exists(mode))
        addForDeviceLinker(flags, AmdgcnTriple, mode);
    // The back end crashes on any unused internal function, and a link below
    // -O2 leaves some. Where NVPTX allows no optimization, its flags remove
    // them.
    StringRef level = invocation.lastValue("-O").value_or("2");
    if (isOn("unoptimized-link") && (is_contained({"", "1", "g"}, level) ||
                                     (level == "0" && !targets.nvidia)))
      flags.link.emplace_back("-Wl,--opt-level=O2");
  }

  const Invocation &invocation;
  const Toolchain &toolchain;
  const ClangTargets targets;
  AddedFlags &flags;
  std::string resources;
  /// The folder of libomptarget.
  std::string libraries;
};

} // namespace

Error addOpenMpToolchain(const Invocation &invocation,
                         const Toolchain &toolchain, ClangTargets targets,
                         AddedFlags &flags) {
  return OpenMpFlags(invocation, toolchain, targets, flags).add();
}

} // namespace warpstack
