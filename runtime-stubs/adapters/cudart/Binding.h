// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// From a kernel's host-side stub to what launching it on this device takes.
#pragma once

#include "runtime-stubs/adapters/Registry.h"
#include "runtime-stubs/adapters/cudart/Adapter.h"

namespace warpstack::cudart {

using BoundKernel = Registry::BoundKernel;

/// Other threads may be launching when an image is unloaded or the program
/// exits. A bound kernel lasts while the first lock is held, and is removed
/// only under the second.
std::shared_lock<std::shared_mutex> lockForUse();
std::unique_lock<std::shared_mutex> lockForRemoval();

/// Null if the kernel needs no stack, or the CUDA runtime does not know it.
Result<const BoundKernel *> findKernel(const Runtime &runtime,
                                       const void *symbol);

/// From the array of pointers that the CUDA runtime takes.
std::vector<std::byte> packArguments(const BoundKernel &bound,
                                     void *const *arguments);

/// The calling thread's driver context, or null.
const void *currentContext();

} // namespace warpstack::cudart
