// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/cc/CudaFlags.h"

#include "tools/warpstack/CudaToolkit.h"
#include "tools/warpstack/Installation.h"
#include "tools/warpstack/cc/PtxasFlags.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warpstack {
namespace {

/// The newest toolkit that this Clang supports, and that has the headers which
/// it includes by itself.
Expected<std::string> chooseToolkit(const Invocation &invocation,
                                    const Toolchain &toolchain) {
  if (std::optional<StringRef> given = invocation.lastValue("--cuda-path="))
    return given->str();
  Expected<std::vector<CudaToolkit>> toolkits = findCudaToolkits();
  if (!toolkits)
    return toolkits.takeError();
  std::optional<CudaToolkit> best;
  for (const CudaToolkit &toolkit : *toolkits)
    if (toolkit.majorVersion <= toolchain.newestCuda &&
        sys::fs::exists(toolkit.root + "/include/curand_mtgp32_kernel.h") &&
        (!best || toolkit.majorVersion > best->majorVersion))
      best = toolkit;
  if (best)
    return best->root;
  return createStringError(
      "found no CUDA toolkit with the headers that " + toolchain.name() +
      " needs. Install CUDA " + Twine(toolchain.newestCuda) +
      " (scripts/setup does, given micromamba or conda) and name it "
      "with --cuda-path=DIR");
}

std::optional<StringRef> namedRuntime(const Invocation &invocation) {
  for (StringRef argument : invocation.linkerWords())
    if (argument.starts_with("-lcudart") ||
        argument.starts_with("-l:libcudart") ||
        sys::path::filename(argument).starts_with("libcudart"))
      return argument;
  return std::nullopt;
}

} // namespace

bool linksCudaRuntime(const Invocation &invocation) {
  return namedRuntime(invocation).has_value();
}

Error addCudaToolchain(const Invocation &invocation, const Toolchain &toolchain,
                       AddedFlags &flags) {
  Expected<std::string> root = chooseToolkit(invocation, toolchain);
  if (!root)
    return root.takeError();
  flags.compile.push_back("--cuda-path=" + *root);
  flags.compile.emplace_back("-Wno-unknown-cuda-version");
  // From CUDA 13 on, Thrust, CUB and libcu++ are where only nvcc would look.
  if (std::string cccl = *root + "/include/cccl"; sys::fs::exists(cccl))
    flags.compile.push_back("-idirafter" + cccl);
  keepPtx(invocation, flags);
  append_range(flags.compile,
               std::array{"-Xcuda-fatbinary", "--compress=false"});

  // Without this, a link of objects succeeds with no device image.
  if (invocation.has("-fgpu-rdc")) {
    flags.compile.emplace_back("--offload-new-driver");
    // A command that also compiles has no use for it.
    append_range(flags.link,
                 std::array<std::string, 4>{"--start-no-unused-arguments",
                                            "--offload-link", "-Xlinker",
                                            "--cuda-path=" + *root});
    keepPtxInDeviceLink(toolchain, *root, flags);
    flags.link.emplace_back("--end-no-unused-arguments");
  }
  SmallString<128> libraries(*root + "/lib64");
  (void)sys::fs::make_absolute(libraries);
  // A run path, unlike an RPATH, lets the simulator's library come first.
  flags.link.push_back(("-Wl,--enable-new-dtags,-rpath," + libraries).str());
  flags.link.push_back(("-L" + libraries).str());
  // Named again, since it must follow the adapter. A bare path might be taken
  // for a source, after -x.
  flags.link.emplace_back("-Xlinker");
  flags.link.emplace_back(namedRuntime(invocation).value_or("-lcudart"));
  return Error::success();
}

void addCudaAdapter(AddedFlags &flags) {
  append_range(flags.link,
               std::array<std::string, 5>{
                   "-Wl,@" + installedPath("lib/warpstack/cudart.wrap"),
                   "-L" + installedPath("lib"), "-lwarpstack-cudart-wrappers",
                   "-lwarpstack-cudart", "-Wl,-rpath," + installedPath("lib")});
}

} // namespace warpstack
