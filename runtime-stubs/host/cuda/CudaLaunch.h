// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Starting a kernel, and saying why the driver would not.
#pragma once

#include "runtime-stubs/host/cuda/CudaDriver.h"

namespace warpstack::cuda {

/// CUlaunchAttribute, which is cudaLaunchAttribute too.
struct LaunchAttribute {
  enum Id : int {
    Cooperative = 2,
    ClusterDimension = 4,
    ProgrammaticStreamSerialization = 6,
  } id;
  alignas(8) int value[16];
};

Status launchKernel(const Driver &cu, CUdevice device, FunctionHandle function,
                    const Geometry &geometry,
                    std::span<const std::byte> arguments, StreamHandle stream);

} // namespace warpstack::cuda
