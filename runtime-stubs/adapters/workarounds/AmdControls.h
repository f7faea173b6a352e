// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps the records of amdgcn images in step; see ControlsImage.h. That of the
// image which ran last is up to date, since its kernels may have changed it.
#pragma once

#include "runtime-stubs/adapters/workarounds/ControlsImage.h"

#include <map>
#include <mutex>

namespace warpstack::gomp {

/// Safe to use from many threads.
class AmdControls : public HostControls {
public:
  static AmdControls &of(int device);

  void adopt(const void *image, AddressRange &range);
  void forget(const void *image);
  /// The device is closed, which unloads what libgomp has not.
  void forgetAll();
  void beforeLaunch(const void *image);

  /// Makes one of libgomp's copies, if either end is the record on the host.
  bool copy(void *to, const void *from, size_t bytes);

private:
  void readLatest();
  void writeLatest();

  int device = 0;
  /// A copy that fails ends the process, and so unloads the images.
  std::recursive_mutex mutex;
  std::map<const void *, void *> records;
  void *latest = nullptr;
};

} // namespace warpstack::gomp
