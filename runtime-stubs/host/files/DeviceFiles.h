// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The files of one device: their memory, and the service that answers it.
#pragma once

#include "runtime-stubs/host/Device.h"
#include "runtime-stubs/host/files/ArenaImage.h"
#include "runtime-stubs/host/files/Layout.h"
#include "runtime-stubs/host/files/Service.h"

namespace warpstack::files {

/// Safe to use from many threads.
class DeviceFiles {
public:
  /// Allocates, and preloads the memory store, as the environment says.
  static Result<std::unique_ptr<DeviceFiles>> create(Device &device);
  DeviceFiles(const DeviceFiles &) = delete;
  /// Waits for the kernels that use files, and exports the memory store.
  ~DeviceFiles();

  /// For LaunchBlock::fileService.
  DeviceAddress address() const { return memory; }

  /// Serves whatever `launch` puts in the stream. The stream's next work waits
  /// until the kernel's buffered data has been written.
  Status serve(StreamHandle stream, const std::function<Status()> &launch);
  /// Writes the buffered data now, as after a trap.
  void flush();

  // These wait for the kernels that use files.
  /// Prints why, if it fails.
  void exportIfAsked();
  Status useStore(abi::FileStore store);
  /// `action` gets a copy of the memory store, which replaces the device's only
  /// if `changes` is set and it succeeds.
  Status withArena(bool changes,
                   const std::function<Status(ArenaImage &)> &action);

private:
  DeviceFiles(Device &device, FileSettings settings)
      : device(device), settings(std::move(settings)), layout(this->settings) {}
  Status start();
  Status upload();

  Device &device;
  const FileSettings settings;
  const Layout layout;
  DeviceAddress memory = 0;
  MappedMemory mapped;
  std::unique_ptr<Service> service;
  /// Keeps kernels from starting while the host has the memory store.
  std::mutex mutex;
  /// A copy that fails part of the way leaves the device's store in pieces, so
  /// the store is kept here until one succeeds.
  std::optional<ArenaImage> unsent;
};

} // namespace warpstack::files
