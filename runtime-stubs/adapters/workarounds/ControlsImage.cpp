// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/adapters/workarounds/ControlsImage.h"

#include "entry-abi/workarounds/Runtime.h"

#include <atomic>
#include <cstdlib>
#include <utility>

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
  if (vendor != OwnVendor || interfaceOf(version) < VersionWithControls ||
      !isOn() || isRegistered.test_and_set())
    return;
  controlsImage.requirements = *static_cast<const uintptr_t *>(image);
  registerImage(version, static_cast<const void *>(EmptyHostTable), vendor,
                &controlsImage);
}

bool isControlsImage(const void *descriptor) {
  return descriptor == &controlsImage.descriptor;
}

int HostControls::load(AddressRange *&ranges) {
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

uintptr_t HostControls::hide(AddressRange &range) {
  if (!isOn() || range.end - range.start != sizeof(ControlValues))
    return 0;
  return std::exchange(range, {}).start;
}

} // namespace warpstack::gomp
