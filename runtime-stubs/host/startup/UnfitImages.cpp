// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/startup/UnfitImages.h"

#include "entry-abi/AmdProcessors.h"
#include "runtime-stubs/host/cuda/CudaDriver.h"
#include "runtime-stubs/host/hsa/Agent.h"
#include "runtime-stubs/host/package/Architecture.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <elf.h>

namespace warpstack {
namespace {

/// Architectures. Whatever fails counts as no GPU: that is for others to
/// report.
using Gpus = std::vector<std::string>;

std::optional<std::string> architectureOf(const cuda::Driver &cu,
                                          cuda::CUdevice device) {
  enum { CapabilityMajor = 75, CapabilityMinor = 76 };
  int major = 0;
  int minor = 0;
  if (cu.deviceGetAttribute(&major, CapabilityMajor, device) ||
      cu.deviceGetAttribute(&minor, CapabilityMinor, device))
    return std::nullopt;
  return "sm_" + std::to_string(10 * major + minor);
}

Gpus findNvidiaGpus() {
  Result<const cuda::Driver *> driver = cuda::loadDriver();
  int count = 0;
  if (!driver || (*driver)->init(0) || (*driver)->deviceGetCount(&count))
    return {};
  Gpus gpus;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    cuda::CUdevice device = 0;
    if ((*driver)->deviceGet(&device, ordinal) == cuda::Success)
      if (std::optional<std::string> gpu = architectureOf(**driver, device))
        gpus.push_back(*gpu);
  }
  return gpus;
}

Gpus findAmdGpus(bool keepStarted) {
  Result<hsa::DriverUse> use = hsa::useDriver();
  if (!use)
    return {};
  if (keepStarted) [[maybe_unused]]
    static auto *kept = new hsa::DriverUse(*use);
  Gpus gpus;
  if (auto handles = hsa::findGpus(**use))
    for (hsa::AgentHandle handle : *handles)
      if (Result<hsa::Agent> agent = hsa::Agent::describe(**use, handle))
        gpus.push_back(agent->properties.architecture);
  return gpus;
}

bool isForAmd(const ImageTarget &image) {
  return image.architecture.starts_with("gfx");
}

bool anyFits(const std::vector<ImageTarget> &images, const std::string &gpu) {
  return std::ranges::any_of(images, [&](const ImageTarget &image) {
    auto rank = image.isPtx ? package::rankPtx : package::rankMachineCode;
    return rank(image.architecture, gpu).has_value();
  });
}

void warnOnce(const std::string &gpu, const std::string &detail,
              const std::string &remedy) {
  static std::atomic_flag hasWarned;
  if (!hasWarned.test_and_set())
    std::fprintf(stderr,
                 "warpstack: warning: the GPU is %s, and no image of this "
                 "program fits it%s; %s\n",
                 gpu.c_str(), detail.c_str(), remedy.c_str());
}

/// GCC's code objects have only the number in the header.
std::optional<ImageTarget> targetOfCodeObject(std::string_view image,
                                              uint32_t flags) {
  constexpr std::string_view Triple = "amdgcn-amd-amdhsa--";
  if (size_t at = image.find(Triple); at != std::string_view::npos) {
    std::string_view name = image.substr(at + Triple.size());
    name = name.substr(
        0, name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789:+-"));
    return ImageTarget{std::string(name)};
  }
  std::string_view name = abi::amdProcessorOf(flags);
  if (name.empty())
    return std::nullopt;
  return ImageTarget{std::string(name)};
}

} // namespace

std::optional<ImageTarget> targetOfMachineCode(std::string_view image) {
  Elf64_Ehdr header;
  if (image.size() < sizeof header || !image.starts_with(ELFMAG))
    return std::nullopt;
  std::memcpy(&header, image.data(), sizeof header);
  if (header.e_machine == EM_AMDGPU)
    return targetOfCodeObject(image, header.e_flags);
  if (header.e_machine != EM_CUDA)
    return std::nullopt;
  unsigned shift = header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0;
  return ImageTarget{"sm_" + std::to_string(header.e_flags >> shift & 0xff)};
}

void warnIfUnfit(const std::vector<ImageTarget> &images,
                 const OffloadRuntime &runtime) {
  if (images.empty())
    return;
  // A program that has its GPU does not start the other vendor's driver.
  bool amdFirst =
      !runtime.usesFirstGpu && std::ranges::all_of(images, isForAmd);
  Gpus unfit;
  for (bool isAmd : {amdFirst, !amdFirst}) {
    if (runtime.usesFirstGpu && !unfit.empty())
      break;
    for (const std::string &gpu :
         isAmd ? findAmdGpus(runtime.keepsHsaStarted) : findNvidiaGpus()) {
      if (anyFits(images, gpu) && (unfit.empty() || !runtime.usesFirstGpu))
        return;
      unfit.push_back(gpu);
    }
  }
  if (unfit.empty())
    return;
  std::string built;
  for (const ImageTarget &image : images)
    built += (built.empty() ? "" : ", ") + image.architecture;
  warnOnce(unfit[0], " (it has " + built + ")",
           runtime.remedy(unfit[0].substr(0, unfit[0].find(':'))));
}

void warnOfUnfitCudaImage() {
  Result<const cuda::Driver *> driver = cuda::loadDriver();
  cuda::CUdevice device = 0;
  if (driver && (*driver)->ctxGetDevice(&device) == cuda::Success)
    if (std::optional<std::string> gpu = architectureOf(**driver, device))
      warnOnce(*gpu, "", clangRemedy(*gpu));
}

std::string clangRemedy(const std::string &gpu) {
  return "compile and link with --offload-arch=" + gpu;
}

} // namespace warpstack
