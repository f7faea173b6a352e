// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Keeps the records of nvptx images in step; see ControlsImage.h.
#pragma once

#include "runtime-stubs/adapters/workarounds/ControlsImage.h"

#include <mutex>

namespace warpstack::gomp {

/// An image's own record.
struct ImageControls {
  DeviceAddress address = 0;
  /// What it holds, once that is known.
  std::optional<ControlValues> values;
  bool mayBeSetByDevice = false;
};

/// Safe to use from many threads.
class DeviceControls : public HostControls {
public:
  /// Takes an image's record out of what load_image yields, if that is on.
  ImageControls adopt(AddressRange &range, std::string_view ptx);

  /// Makes one of libgomp's copies, if either end is the record on the host.
  bool copy(void *to, const void *from, size_t bytes);

  Status beforeLaunch(Device &device, ImageControls &image);
  Status afterLaunch(Device &device, ImageControls &image);

private:
  std::mutex mutex;
};

} // namespace warpstack::gomp
