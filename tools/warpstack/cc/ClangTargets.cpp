// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/cc/ClangTargets.h"

#include "tools/warpstack/Process.h"
#include "tools/warpstack/Workspace.h"
#include "tools/warpstack/cc/CudaFlags.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warpstack {
namespace {

bool isAmd(StringRef target) {
  return target.starts_with("gfx") || target.starts_with("amdgcn");
}

bool isNvidia(StringRef target) {
  return target.starts_with("sm_") || target.starts_with("nvptx");
}

std::vector<StringRef> offloadTargets(const Invocation &invocation) {
  std::vector<StringRef> targets;
  for (StringRef prefix :
       {"--offload-arch=", "--cuda-gpu-arch=", "-fopenmp-targets="})
    for (StringRef list : invocation.values(prefix))
      append_range(targets, split(list, ','));
  return targets;
}

/// Whether the program that Clang asks for a vendor's devices lists any.
bool findsDevices(const Invocation &invocation, const std::string &program) {
  std::optional<StringRef> given =
      invocation.lastValue("--" + program + "-tool=");
  Expected<std::string> path =
      given ? Expected<std::string>(given->str())
            : captureOutput(
                  {invocation.compiler(), "-print-prog-name=" + program});
  Workspace workspace;
  Expected<std::string> listed =
      path ? workspace.run({StringRef(*path).rtrim('\n').str()}, Workspace::Log)
           : path.takeError();
  return !expectedToOptional(std::move(listed)).value_or("").empty();
}

Language languageOf(const Invocation &invocation, unsigned version,
                    ArrayRef<StringRef> targets) {
  if (invocation.hasInputEndingIn(".cu") || invocation.has("-xcuda") ||
      invocation.has("-xcu"))
    return Language::Cuda;
  bool openMp = invocation.has("-fopenmp") || invocation.has("-fopenmp=libomp");
  bool offloads =
      invocation.has("--offload-link") || any_of(targets, [](StringRef target) {
        return !target.starts_with("x86_64");
      });
  // A link of objects shows only by its flags that they came from CUDA. Such a
  // program may use OpenMP on the host.
  if (!invocation.stopsBeforeLinking()) {
    if (offloads && !openMp)
      return Language::Cuda;
    if (linksCudaRuntime(invocation) && (!offloads || version != OpenMpClang))
      return Language::Cuda;
  }
  return openMp && offloads ? Language::OpenMp : Language::HostOnly;
}

} // namespace

ClangTargets findClangTargets(const Invocation &invocation, unsigned version) {
  StringRef triple = invocation.lastValue("--target=").value_or("");
  if (isNvidia(triple) || isAmd(triple))
    return {Language::DeviceOnly, isNvidia(triple), isAmd(triple)};

  std::vector<StringRef> named = offloadTargets(invocation);
  ClangTargets targets = {languageOf(invocation, version, named),
                          any_of(named, isNvidia), any_of(named, isAmd)};
  if (targets.language == Language::OpenMp && is_contained(named, "native") &&
      !invocation.lastValue("-fopenmp-targets=")) {
    targets.nvidia |= findsDevices(invocation, "nvptx-arch");
    targets.amd |= findsDevices(invocation, "amdgpu-arch");
  } else if (!targets.amd) {
    targets.nvidia = true;
  }
  return targets;
}

} // namespace warpstack
