// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Every vendor's devices in one list: NVIDIA's first, then AMD's.
#pragma once

#include "runtime-stubs/host/Device.h"

#include <memory>

namespace warpstack {

/// Fails, with each vendor's reason, if there are none.
Result<int> countDevices();
Result<std::unique_ptr<Device>> openDevice(int ordinal);

} // namespace warpstack
