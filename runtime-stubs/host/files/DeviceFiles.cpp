// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/DeviceFiles.h"

#include "runtime-stubs/host/Statistics.h"
#include "runtime-stubs/host/files/ExitStatus.h"

#include <cstdio>
#include <set>

namespace warpstack::files {
namespace {

struct Instances {
  /// Never destroyed: offload runtimes close devices from their destructors.
  static Instances &get() {
    static Instances &instance = *new Instances;
    return instance;
  }

  std::mutex mutex;
  std::set<DeviceFiles *> started;
};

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

void reportFailedExport(const std::string &reason) {
  std::fprintf(stderr, "warpstack: %s: %s\n", ExportVariable, reason.c_str());
  failAtExit();
}

Failure lacksMemory(const Failure &cause, uint64_t bytes) {
  return cause.within("files need " + std::to_string(bytes) +
                      " bytes of device memory (" + SizeVariable + " and " +
                      OpenFilesVariable + " set how many)");
}

} // namespace

Result<std::unique_ptr<DeviceFiles>> DeviceFiles::create(Device &device) {
  Result<FileSettings> settings = readFileSettings();
  WARPSTACK_TRY(settings);
  std::unique_ptr<DeviceFiles> files(new DeviceFiles(device, *settings));
  WARPSTACK_TRY(files->start());
  std::lock_guard lock(Instances::get().mutex);
  Instances::get().started.insert(files.get());
  return files;
}

Status DeviceFiles::start() {
  auto backend = makeBackend(settings);
  WARPSTACK_TRY(backend);
  Result<DeviceAddress> address = device.allocate(layout.bytes());
  if (!address)
    return lacksMemory(address.error(), layout.bytes());
  memory = *address;
  Result<MappedMemory> shared = device.allocateMapped(sizeof(SharedMemory));
  WARPSTACK_TRY(shared);
  mapped = *shared;
  if (settings.store == abi::FileStore::Memory ||
      !device.allocatesForRunningKernels())
    WARPSTACK_TRY(makeAnnex());
  std::vector<char> head = layout.head(memory, mapped.device, annex);
  WARPSTACK_TRY(device.writeAside(memory, head.data(), head.size()));
  hasShownAnnex = annex != 0;

  service = std::make_unique<Service>(*new (mapped.host) SharedMemory(),
                                      std::move(*backend),
                                      settings.sharesHostFiles());
  service->makeAnnex = [this](abi::FileAnnex &parts) -> int64_t {
    if (!makeAnnex())
      return -ENOMEM;
    parts = layout.annexAt(annex);
    return static_cast<int64_t>(annex);
  };
  return {};
}

Result<DeviceAddress> DeviceFiles::allocateAnnex() {
  // A store that was asked for must not turn out to be missing later.
  if (settings.store == abi::FileStore::Host)
    if (Result<DeviceAddress> range = device.reserve(layout.annexBytes()))
      return range;
  Result<DeviceAddress> address = device.allocate(layout.annexBytes());
  return address ? address : lacksMemory(address.error(), layout.annexBytes());
}

Status DeviceFiles::makeAnnex() {
  std::lock_guard lock(makingAnnex);
  if (arena)
    return {};
  Result<ArenaImage> image = ArenaImage::create(settings.memoryBytes);
  WARPSTACK_TRY(image);
  if (!settings.preloadDirectory.empty())
    if (Status read = image->preload(settings.preloadDirectory); !read)
      return read.error().within(PreloadVariable);
  if (!annex) {
    Result<DeviceAddress> address = allocateAnnex();
    WARPSTACK_TRY(address);
    annex = *address;
  }
  if (!settings.exportDirectory.empty()) {
    exporter.notePreloaded(image->contents());
    Result<MappedMemory> shared =
        device.allocateMapped(ArenaImage::bytesFor(settings.memoryBytes));
    if (!shared)
      return shared.error().within(
          std::string("an exported store is in pinned host memory (") +
          SizeVariable + " sets how much)");
    arenaOutside = *shared;
  }
  DeviceArena made(device, layout.annexAt(annex).arena, arenaOutside);
  WARPSTACK_TRY(made.send(*image));
  arena.emplace(made);
  awaitsExport = arenaOutside.host != nullptr;
  return {};
}

Status DeviceFiles::showAnnex() {
  if (hasShownAnnex)
    return {};
  WARPSTACK_TRY(makeAnnex());
  abi::FileAnnex parts = layout.annexAt(annex);
  WARPSTACK_TRY(device.writeAside(
      memory + offsetof(abi::FileServiceBlock, annex), &parts, sizeof parts));
  hasShownAnnex = true;
  return {};
}

DeviceFiles::~DeviceFiles() {
  {
    std::lock_guard lock(Instances::get().mutex);
    Instances::get().started.erase(this);
  }
  bool isActive = static_cast<bool>(device.activate());
  // A driver that has shut down may yet call the service.
  if (!isActive && !device.isLost()) {
    if (service && awaitsExport && !isExportedAfterTrap)
      reportFailedExport("the driver has dropped the memory store");
    [[maybe_unused]] Service *abandoned = service.release();
    return;
  }
  if (service && isActive) {
    service->waitForKernels();
    exportIfAsked();
  } else if (service) {
    // A reset ends kernels as a trap does.
    flush();
    if (service->reportLosses())
      failAtExit();
  }
  service.reset();
  for (MappedMemory part : {mapped, arenaOutside})
    if (part.host)
      device.releaseMapped(part);
  for (DeviceAddress part : {memory, annex})
    if (part)
      device.release(part);
  if (isActive)
    device.deactivate();
}

void DeviceFiles::flush() {
  flushService(*service);
  service->flushForAbort();
  std::lock_guard lock(exporting);
  if (awaitsExport && !arena->refresh())
    exportInPlace(Exporter::Occasion::Trap);
}

void DeviceFiles::flushAll() {
  std::lock_guard lock(Instances::get().mutex);
  for (DeviceFiles *files : Instances::get().started)
    files->flush();
}

Status DeviceFiles::serve(StreamHandle stream,
                          const std::function<Status()> &launch) {
  {
    std::lock_guard lock(mutex);
    WARPSTACK_TRY(upload());
    WARPSTACK_TRY(service->kernelStarts());
    awaitsExport = arenaOutside.host != nullptr;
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

Status DeviceFiles::serveAtAllTimes() {
  std::lock_guard lock(mutex);
  WARPSTACK_TRY(upload());
  WARPSTACK_TRY(service->stayAwake());
  awaitsExport = arenaOutside.host != nullptr;
  servesAtAllTimes = true;
  return {};
}

void DeviceFiles::catchUp() {
  if (servesAtAllTimes)
    service->catchUp();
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
  std::lock_guard lock(exporting);
  awaitsExport = arenaOutside.host != nullptr;
  WARPSTACK_TRY(arena->send(*unsent));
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
  WARPSTACK_TRY(arena->fetch(*image));
  WARPSTACK_TRY(action(*image));
  if (changes)
    unsent = std::move(*image);
  return upload();
}

Status DeviceFiles::exportTo(const std::string &directory) {
  return withArena(/*changes=*/false, [&](ArenaImage &image) {
    std::lock_guard lock(exporting);
    return exporter.run(image.contents(), directory,
                        Exporter::Occasion::Request);
  });
}

void DeviceFiles::exportInPlace(Exporter::Occasion occasion) {
  if (occasion == Exporter::Occasion::Trap &&
      std::exchange(isExportedAfterTrap, true))
    return;
  Status status =
      exporter.run(arena->inPlace(), settings.exportDirectory, occasion);
  if (!status)
    reportFailedExport(status.error().message);
}

void DeviceFiles::exportIfAsked() {
  std::lock_guard lock(mutex);
  if (awaitsExport) {
    service->waitForKernels();
    // A failure here leaves the memory outside complete.
    (void)upload();
    awaitsExport = false;
    std::lock_guard exportLock(exporting);
    exportInPlace(arena->refresh() ? Exporter::Occasion::End
                                   : Exporter::Occasion::Trap);
  }
  if (service->reportLosses())
    failAtExit();
}

} // namespace warpstack::files
