// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loading and linking code, in the calling thread's context.
#pragma once

#include "runtime-stubs/host/cuda/CudaDriver.h"

namespace warpstack::cuda {

/// PTX, a cubin, a fatbin, or what GCC's linker makes of PTX objects.
Result<ModuleHandle> loadImage(const Driver &cu, std::string image);

/// Makes a cubin of PTX objects, each of which ends in a NUL.
Result<std::string> linkPtx(const Driver &cu, std::string_view objects);

} // namespace warpstack::cuda
