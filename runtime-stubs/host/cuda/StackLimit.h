// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The driver's limit on the hardware stack, which both the program and the
// runtime set. These work in the calling thread's context.
#pragma once

#include "runtime-stubs/host/cuda/CudaDriver.h"

namespace warpstack::cuda {

constexpr int LimitStackSize = 0;

/// `context` tells that context from any other that the process has had.
Result<HardwareStackLimit> readStackLimit(const Driver &cu, uint64_t context);
Status raiseStackLimit(const Driver &cu, uint64_t context, uint64_t bytes);
Status lendStack(const Driver &cu, uint64_t context, uint64_t bytes);

} // namespace warpstack::cuda
