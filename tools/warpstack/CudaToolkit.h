// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finding NVIDIA's tools.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace warpstack {

struct CudaToolkit {
  /// Holds bin/ptxas and include/cuda.h.
  std::string root;
  unsigned majorVersion;
};

std::optional<CudaToolkit> readCudaToolkit(llvm::StringRef root);

/// Every toolkit, in order of preference: the one that WARPSTACK_CUDA_ROOT
/// names and no other, or else those chosen at build time, those that
/// CUDA_HOME, CUDA_PATH and PATH lead to, and those in /usr/local.
llvm::Expected<std::vector<CudaToolkit>> findCudaToolkits();

} // namespace warpstack
