// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The images and kernels that the program has registered with the CUDA runtime.
#pragma once

#include "runtime-stubs/host/Device.h"

namespace warpstack::cudart {

/// The host-side stubs of all kernels.
std::vector<const void *> registeredKernels();

/// Examines the kernel's image for this kind of device, at the first call.
Result<KernelFacts> factsOf(const void *symbol, const std::string &name,
                            Device &device);

} // namespace warpstack::cudart
