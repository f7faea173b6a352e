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

/// The same, for an adapter that sees every stream destroyed and tells the
/// pool. That spares each launch a call of the driver.
Result<std::unique_ptr<Device>> adoptContextAndStreams();

} // namespace warpstack::cuda
