// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The memory store that kernels use, and the copies to and from it.
#pragma once

#include "runtime-stubs/host/Device.h"
#include "runtime-stubs/host/files/ArenaImage.h"

namespace warpstack::files {

/// A trap leaves device memory unreadable. So a store that is to be exported
/// has only its header there, for the lock, and the rest in host-mapped memory.
class DeviceArena {
public:
  /// `outside` is empty, or has the size of the whole arena.
  DeviceArena(Device &device, DeviceAddress address, MappedMemory outside)
      : device(device), address(address), outside(outside) {}

  Status send(ArenaImage &image);
  Status fetch(ArenaImage &image);

  // These are for a store with memory outside.
  /// Makes `inPlace` current. False if the device has failed, and the tables
  /// are then taken to be full.
  bool refresh();
  abi::FileArena &inPlace() const {
    return *static_cast<abi::FileArena *>(outside.host);
  }

private:
  /// From the header to the memory outside.
  uint64_t distance() const { return outside.device - address; }

  Device &device;
  DeviceAddress address;
  MappedMemory outside;
};

} // namespace warpstack::files
