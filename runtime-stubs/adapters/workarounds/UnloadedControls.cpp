// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/adapters/workarounds/UnloadedControls.h"

#include "entry-abi/workarounds/Runtime.h"

#include <atomic>
#include <cstdlib>
#include <cstring>

namespace warpstack::gomp {
namespace {

struct {
  uintptr_t requirements;
  ImageDescriptor descriptor;
} controlsImage;
constexpr const void *EmptyHostTable[6] = {};

bool isOn() {
  static const bool on = workarounds::isOnInRuntime("unloaded-controls");
  return on;
}

} // namespace

/// Follows each registration. libgomp takes its requirements from the last
/// image, and of its images for reverse offload it must unload the real one
/// first.
extern "C" [[gnu::visibility("default")]] void warpstackKeepControls(
    void (*registerImage)(unsigned, const void *, int, const void *),
    unsigned version, int vendor, const void *image) {
  static std::atomic_flag isRegistered;
  if (vendor != NvidiaVendor || interfaceOf(version) < VersionWithControls ||
      !isOn() || isRegistered.test_and_set())
    return;
  controlsImage.requirements = *static_cast<const uintptr_t *>(image);
  registerImage(version, static_cast<const void *>(EmptyHostTable), vendor,
                &controlsImage);
}

bool isControlsImage(const void *descriptor) {
  return descriptor == &controlsImage.descriptor;
}

int DeviceControls::load(AddressRange *&ranges) {
  // libgomp frees it.
  ranges = static_cast<AddressRange *>(std::malloc(sizeof *ranges));
  if (!ranges)
    return -1;
  auto start = reinterpret_cast<uintptr_t>(&values);
  // After `acc_shutdown` it may still be mapped, and must not be so twice.
  *ranges = std::exchange(isMapped, true)
                ? AddressRange{}
                : AddressRange{start, start + sizeof values};
  return 1;
}

ImageControls DeviceControls::adopt(AddressRange &range, std::string_view ptx) {
  if (!isOn() || range.end - range.start != sizeof values)
    return {};
  auto calls = [&](const std::string &function) {
    return ptx.find(".extern .func " + function) != ptx.npos;
  };
  return {.address = std::exchange(range, {}).start,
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
