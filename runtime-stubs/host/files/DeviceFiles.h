// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The files of one device: their memory, and the service that answers it.
#pragma once

#include "runtime-stubs/host/Device.h"
#include "runtime-stubs/host/files/DeviceArena.h"
#include "runtime-stubs/host/files/Exporter.h"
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

  /// Makes the annex and puts it in the service block, for a kernel that would
  /// not ask for it. The host's own uses of the memory store need this first.
  Status showAnnex();

  /// Serves whatever `launch` puts in the stream. The stream's next work waits
  /// until the kernel's buffered data has been written.
  Status serve(StreamHandle stream, const std::function<Status()> &launch);
  /// For kernels that are launched unseen.
  Status serveAtAllTimes();
  /// Writes what those have buffered.
  void catchUp();
  /// Writes the buffered data now, and after a trap exports the memory store.
  void flush();
  /// The same for every device, when a fault is about to abort the process.
  static void flushAll();

  // These wait for the kernels that use files.
  /// For the program's end. Whatever has been lost, in the export or before,
  /// gets a message and fails the process.
  void exportIfAsked();
  Status exportTo(const std::string &directory);
  Status useStore(abi::FileStore store);
  /// `action` gets a copy of the memory store, which replaces the device's only
  /// if `changes` is set and it succeeds.
  Status withArena(bool changes,
                   const std::function<Status(ArenaImage &)> &action);

private:
  DeviceFiles(Device &device, FileSettings settings)
      : device(device), settings(std::move(settings)), layout(this->settings) {}
  Status start();
  Result<DeviceAddress> allocateAnnex();
  Status makeAnnex();
  Status upload();
  /// Needs `exporting`.
  void exportInPlace(Exporter::Occasion occasion);

  Device &device;
  const FileSettings settings;
  const Layout layout;
  DeviceAddress memory = 0;
  MappedMemory mapped;
  /// Guards the next three, until `arena` is set.
  std::mutex makingAnnex;
  DeviceAddress annex = 0;
  MappedMemory arenaOutside;
  std::optional<DeviceArena> arena;
  std::atomic<bool> hasShownAnnex = false;
  std::unique_ptr<Service> service;
  /// Keeps kernels from starting while the host has the memory store.
  std::mutex mutex;
  /// A copy that fails part of the way leaves the device's store in pieces, so
  /// the store is kept here until one succeeds.
  std::optional<ArenaImage> unsent;

  /// Guards the next two.
  std::mutex exporting;
  Exporter exporter;
  bool isExportedAfterTrap = false;
  /// The store may have changed since it was exported.
  std::atomic<bool> awaitsExport = false;
  std::atomic<bool> servesAtAllTimes = false;
};

} // namespace warpstack::files
