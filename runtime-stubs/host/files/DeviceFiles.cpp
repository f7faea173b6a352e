// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/DeviceFiles.h"

#include "runtime-stubs/host/Statistics.h"

#include <cstdio>

namespace warpstack::files {
namespace {

void flushService(Service &service) {
  service.emptyLog();
  Statistics::get().add("rpc_round_trips",
                        static_cast<int64_t>(service.takeRoundTrips()));
}

/// Takes the service alone, which outlives the files of a lost device.
void kernelEnded(void *service) {
  flushService(*static_cast<Service *>(service));
  static_cast<Service *>(service)->kernelEnded();
}

} // namespace

Result<std::unique_ptr<DeviceFiles>> DeviceFiles::create(Device &device) {
  Result<FileSettings> settings = readFileSettings();
  WARPSTACK_TRY(settings);
  std::unique_ptr<DeviceFiles> files(new DeviceFiles(device, *settings));
  WARPSTACK_TRY(files->start());
  return files;
}

Status DeviceFiles::start() {
  auto backend = makeBackend(settings);
  WARPSTACK_TRY(backend);
  Result<ArenaImage> image = ArenaImage::create(settings.memoryBytes);
  WARPSTACK_TRY(image);
  if (!settings.preloadDirectory.empty())
    if (Status read = image->preload(settings.preloadDirectory); !read)
      return read.error().within(PreloadVariable);

  Result<DeviceAddress> address = device.allocate(layout.bytes());
  if (!address)
    return address.error().within(
        "files need " + std::to_string(layout.bytes()) +
        " bytes of device memory (" + SizeVariable + " and " +
        OpenFilesVariable + " set how many)");
  memory = *address;
  Result<MappedMemory> shared = device.allocateMapped(sizeof(SharedMemory));
  WARPSTACK_TRY(shared);
  mapped = *shared;

  std::vector<char> head = layout.head(memory, mapped.device);
  WARPSTACK_TRY(device.write(memory, head.data(), head.size()));
  unsent = std::move(*image);
  WARPSTACK_TRY(upload());
  service = std::make_unique<Service>(*new (mapped.host) SharedMemory(),
                                      std::move(*backend));
  return {};
}

DeviceFiles::~DeviceFiles() {
  // A driver that has shut down has taken the service's memory with it.
  if (!device.activate()) {
    [[maybe_unused]] Service *abandoned = service.release();
    return;
  }
  if (service) {
    service->waitForKernels();
    exportIfAsked();
    service.reset();
  }
  if (mapped.host)
    device.releaseMapped(mapped);
  if (memory)
    device.release(memory);
  device.deactivate();
}

void DeviceFiles::flush() { flushService(*service); }

Status DeviceFiles::serve(StreamHandle stream,
                          const std::function<Status()> &launch) {
  {
    std::lock_guard lock(mutex);
    WARPSTACK_TRY(upload());
    WARPSTACK_TRY(service->kernelStarts());
  }
  Status status = launch();
  if (status && device.callAfter(stream, kernelEnded, service.get()))
    return {};
  // A kernel that has started must be served until it ends.
  if (status)
    status = device.waitForStream(stream);
  kernelEnded(service.get());
  return status;
}

Status DeviceFiles::useStore(abi::FileStore store) {
  std::lock_guard lock(mutex);
  service->waitForKernels();
  return device.write(memory + offsetof(abi::FileServiceBlock, store), &store,
                      sizeof store);
}

Status DeviceFiles::upload() {
  if (!unsent)
    return {};
  WARPSTACK_TRY(unsent->forEachPart([&](uint64_t offset, std::span<char> part) {
    return device.write(memory + layout.arenaOffset() + offset, part.data(),
                        part.size());
  }));
  unsent.reset();
  return {};
}

Status
DeviceFiles::withArena(bool changes,
                       const std::function<Status(ArenaImage &)> &action) {
  std::lock_guard lock(mutex);
  service->waitForKernels();
  WARPSTACK_TRY(upload());
  Result<ArenaImage> image = ArenaImage::create(settings.memoryBytes);
  WARPSTACK_TRY(image);
  WARPSTACK_TRY(image->forEachPart([&](uint64_t offset, std::span<char> part) {
    return device.read(part.data(), memory + layout.arenaOffset() + offset,
                       part.size());
  }));
  WARPSTACK_TRY(action(*image));
  if (changes)
    unsent = std::move(*image);
  return upload();
}

void DeviceFiles::exportIfAsked() {
  if (settings.exportDirectory.empty())
    return;
  Status status = withArena(/*changes=*/false, [&](ArenaImage &image) {
    return image.exportTo(settings.exportDirectory);
  });
  if (!status)
    std::fprintf(stderr, "warpstack: %s: %s\n", ExportVariable,
                 status.error().message.c_str());
}

} // namespace warpstack::files
