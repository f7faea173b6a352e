// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loads a package's images on one device, each when it is first needed.
#pragma once

#include "runtime-stubs/host/package/Catalog.h"
#include "runtime-stubs/host/package/PackageSet.h"

#include <warpstack/runtime.h>

namespace warpstack::package {

/// Safe to use from many threads. Two images can load at the same time.
class Loader {
public:
  Loader(warpstack_device &device, PackageSet &set);
  Loader(const Loader &) = delete;
  ~Loader();

  /// Reads the packages' tables, if they have changed since the last time.
  Status refresh();
  /// Reports as the C API does.
  warpstack_status findKernel(const char *name, warpstack_kernel **kernel);

private:
  /// One image, loaded or about to be.
  struct Slot {
    std::mutex mutex;
    /// A copy, since loading happens outside the set's mutex.
    std::string image;
    warpstack_module *module = nullptr;
  };

  Status refreshLocked();
  /// The slot of the `attempt`th candidate for the kernel.
  Result<Slot *> choose(const char *name, size_t attempt);
  warpstack_status load(Slot &slot, warpstack_module *&module);

  warpstack_device &device;
  PackageSet &set;
  // The set's mutex guards the rest.
  std::optional<Catalog> catalog;
  uint64_t changesSeen = 0;
  /// By package and offset. They outlive their packages, as their kernels do.
  std::map<std::pair<uint64_t, uint64_t>, Slot> slots;
};

} // namespace warpstack::package
