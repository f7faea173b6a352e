// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// From a kernel's host-side stub to what launching it on this device takes.
#pragma once

#include "runtime-stubs/adapters/cudart/Adapter.h"
#include "runtime-stubs/host/Launcher.h"

#include <shared_mutex>
#include <unordered_map>

namespace warpstack::cudart {

struct BoundKernel {
  Launcher &launcher;
  Kernel kernel;
  /// The offset and size of each of its own arguments.
  std::vector<std::pair<size_t, size_t>> parameters;

  /// From the array of pointers that the CUDA runtime takes.
  std::vector<std::byte> pack(void *const *arguments) const;
};

class KernelTable {
public:
  static KernelTable &get();

  /// Null if the kernel needs no stack, or the CUDA runtime does not know it.
  Result<std::shared_ptr<const BoundKernel>> find(const Runtime &runtime,
                                                  const void *symbol);

  void add(const void *image, const void *symbol);
  void removeImage(const void *image);
  std::vector<const void *> symbols();
  /// The driver may now give old handles to new kernels.
  void forgetHandles();

private:
  std::shared_mutex mutex;
  std::unordered_multimap<const void *, const void *> symbolsByImage;
  std::unordered_map<FunctionHandle, std::shared_ptr<const BoundKernel>>
      kernels;
};

/// The calling thread's driver context, or null.
const void *currentContext();

} // namespace warpstack::cudart
