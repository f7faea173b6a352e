// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tells the user that a program has no code for the machine's GPU. The stock
// runtimes would run it on the host in silence, or fail without the remedy.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpstack {

/// What an image was compiled for, such as sm_80 or gfx90a:xnack-.
struct ImageTarget {
  std::string architecture;
  bool isPtx = false;
};

/// That of a cubin or an AMD code object. Other images give nothing.
std::optional<ImageTarget> targetOfMachineCode(std::string_view image);

struct OffloadRuntime {
  /// What to tell the owner of a GPU with this architecture.
  std::string (*remedy)(const std::string &gpu);
  /// It takes the first GPU, NVIDIA's before AMD's, whatever the images are.
  bool usesFirstGpu = false;
  /// It will start the HSA runtime, which is slow, and never shut it down.
  bool keepsHsaStarted = false;
};

/// Looks at the GPUs, and warns if the runtime would use none for these images
/// of one program or library. A process gets one warning at most.
void warnIfUnfit(const std::vector<ImageTarget> &images,
                 const OffloadRuntime &runtime);

/// The same warning, once CUDA has found no image for the current device.
void warnOfUnfitCudaImage();

std::string clangRemedy(const std::string &gpu);

} // namespace warpstack
