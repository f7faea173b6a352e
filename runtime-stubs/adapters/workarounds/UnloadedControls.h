// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libgomp maps each image's record of control variables as it does a variable.
// When it unloads the image it frees that mapping, and leaves it in the
// device's tree. So `dlclose` and `acc_shutdown` corrupt the host's heap.
//
// It never frees the mappings of an image that has no kernel and no variable.
// So the adapter registers one such image, whose record is on the host, and
// shows libgomp no other. It keeps the real images' records in step with that
// one.
#pragma once

#include "runtime-stubs/adapters/libgomp/Interface.h"

#include <array>
#include <mutex>

namespace warpstack::gomp {

/// The device's number, the default device, and the two limits on teams.
using ControlValues = std::array<int, 4>;

/// Whether it is the image that stands for all in this.
bool isControlsImage(const void *descriptor);

/// An image's own record.
struct ImageControls {
  DeviceAddress address = 0;
  /// What it holds, once that is known.
  std::optional<ControlValues> values;
  bool mayBeSetByDevice = false;
};

/// Safe to use from many threads.
class DeviceControls {
public:
  /// load_image, for the image that stands for all.
  int load(AddressRange *&ranges);
  /// Takes an image's record out of what load_image yields, if that is on.
  ImageControls adopt(AddressRange &range, std::string_view ptx);

  /// Makes one of libgomp's copies, if either end is the record on the host.
  bool copy(void *to, const void *from, size_t bytes);

  Status beforeLaunch(Device &device, ImageControls &image);
  Status afterLaunch(Device &device, ImageControls &image);

private:
  std::mutex mutex;
  ControlValues values = {};
  bool isMapped = false;
};

} // namespace warpstack::gomp
