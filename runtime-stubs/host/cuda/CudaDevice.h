// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The CUDA back end.
#pragma once

#include "runtime-stubs/host/Device.h"

#include <memory>

namespace warpstack::cuda {

Result<int> countDevices();

/// Works in the device's primary context, which the CUDA runtime shares.
Result<std::unique_ptr<Device>> openDevice(int ordinal);

/// Works in the calling thread's context, which another library owns.
Result<std::unique_ptr<Device>> adoptCurrentContext();

} // namespace warpstack::cuda
