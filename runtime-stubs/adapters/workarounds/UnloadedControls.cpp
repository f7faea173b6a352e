// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/adapters/workarounds/UnloadedControls.h"

#include <cstring>

namespace warpstack::gomp {

const int OwnVendor = NvidiaVendor;

ImageControls DeviceControls::adopt(AddressRange &range, std::string_view ptx) {
  DeviceAddress address = hide(range);
  if (!address)
    return {};
  auto calls = [&](const std::string &function) {
    return ptx.find(".extern .func " + function) != ptx.npos;
  };
  return {.address = address,
          .values = std::nullopt,
          .mayBeSetByDevice = calls("omp_set_num_teams") ||
                              calls("omp_set_teams_thread_limit") ||
                              calls("omp_set_default_device")};
}

bool DeviceControls::copy(void *to, const void *from, size_t bytes) {
  if (to != &values && from != &values)
    return false;
  std::lock_guard lock(mutex);
  std::memcpy(to, from, std::min(bytes, sizeof values));
  return true;
}

Status DeviceControls::beforeLaunch(Device &device, ImageControls &image) {
  std::lock_guard lock(mutex);
  if (!image.address || image.values == values)
    return {};
  WARPSTACK_TRY(device.writeAside(image.address, &values, sizeof values));
  image.values = values;
  return {};
}

Status DeviceControls::afterLaunch(Device &device, ImageControls &image) {
  if (!image.mayBeSetByDevice)
    return {};
  std::lock_guard lock(mutex);
  WARPSTACK_TRY(device.readAside(&values, image.address, sizeof values));
  image.values = values;
  return {};
}

} // namespace warpstack::gomp
