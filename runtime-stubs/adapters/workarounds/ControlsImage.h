// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libgomp maps each image's record of control variables as it does a variable.
// When it unloads the image it frees that mapping, and leaves it in the
// device's tree. So `dlclose` and `acc_shutdown` corrupt the host's heap.
//
// It never frees the mappings of an image that has no kernel and no variable.
// So an adapter registers one such image, whose record is on the host, and
// shows libgomp no other. It keeps the real images' records in step with that
// one.
#pragma once

#include "runtime-stubs/adapters/libgomp/Interface.h"

#include <array>

namespace warpstack::gomp {

/// Each adapter defines it.
extern const int OwnVendor;

/// The device's number, the default device, and the two limits on teams.
using ControlValues = std::array<int, 4>;

/// Whether it is the image that stands for all in this.
bool isControlsImage(const void *descriptor);

/// That image's record, on one device.
class HostControls {
public:
  /// load_image, for that image.
  int load(AddressRange *&ranges);

protected:
  /// Takes a real image's record out of what load_image yields, and gives its
  /// address. Zero if libgomp is to see it.
  static uintptr_t hide(AddressRange &range);

  ControlValues values = {};

private:
  bool isMapped = false;
};

} // namespace warpstack::gomp
