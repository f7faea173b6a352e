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
/// Drops the lock for a while if a device has been reset unseen.
Result<const BoundKernel *>
findKernel(const Runtime &runtime, const void *symbol,
           std::shared_lock<std::shared_mutex> &lock);

/// While this lives, the thread may allocate and wait without spoiling the
/// capture of a stream, which a prebuilt library may have begun.
class OutsideCaptures {
public:
  OutsideCaptures() { exchange(); }
  OutsideCaptures(const OutsideCaptures &) = delete;
  ~OutsideCaptures() { exchange(); }

private:
  void exchange();

  /// CU_STREAM_CAPTURE_MODE_RELAXED, and then the thread's own.
  int mode = 2;
};

/// From the array of pointers that the CUDA runtime takes.
std::vector<std::byte> packArguments(const BoundKernel &bound,
                                     void *const *arguments);

/// The calling thread's driver context, or null.
const void *currentContext();

} // namespace warpstack::cudart
