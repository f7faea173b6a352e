// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/files/Layout.h"

#include "runtime-stubs/host/Device.h"
#include "runtime-stubs/host/files/ArenaImage.h"
#include "runtime-stubs/host/files/Service.h"

#include <cstdio>
#include <cstring>

namespace warpstack::files {
namespace {

constexpr uint32_t LargeBuffers = 16;
/// More than Linux has.
constexpr uint32_t ErrorTexts = 160;

abi::Descriptor standardStream(int32_t handle) {
  abi::Descriptor file = {};
  file.taken = 1;
  file.store = abi::FileStore::Host;
  file.handle = handle;
  file.streamFlags = handle == 0 ? abi::StreamReads : abi::StreamWrites;
  file.openFlags = handle == 0 ? abi::OpenReadOnly : abi::OpenWriteOnly;
  return file;
}

/// Gives the offset of a table, and moves `end` past it.
uint64_t place(uint64_t &end, uint64_t count, uint64_t bytesEach) {
  return std::exchange(end, alignUp(end + count * bytesEach, 256));
}

} // namespace

Layout::Layout(const FileSettings &settings) {
  service.size = sizeof service;
  service.version = abi::FileProtocolVersion;
  service.options = settings.trace ? uint32_t{abi::TraceCalls} : 0;
  service.store = settings.store;
  service.descriptorCount = settings.openFiles;
  service.spareCount = settings.spareFiles;
  service.errorTextCount = ErrorTexts;
  service.largeBufferCount = LargeBuffers;
  service.largeBufferBytes = abi::PushBackBytes + TransferBytes;
  service.portCount = SharedMemory::PortCount;
  service.portBytes = service.logBytes = TransferBytes;
  service.logRunCount = SharedMemory::LogRunCount;

  for (int handle = 0; FILE * stream : {stdin, stdout, stderr})
    service.hostStreams[handle++] = reinterpret_cast<uint64_t>(stream);

  place(ownBytes, 1, sizeof service);
  service.errorTexts = place(ownBytes, ErrorTexts, abi::ErrorTextBytes);
  service.descriptors = place(ownBytes, settings.openFiles + abi::Borrowers,
                              sizeof(abi::Descriptor));
  service.nearWorkspaces =
      place(ownBytes, abi::NearDescriptors + abi::Borrowers,
            abi::StreamWorkspaceBytes);

  place(bytesInAnnex, service.spareCount, sizeof(abi::SpareDescriptor));
  service.annex = {
      place(bytesInAnnex, settings.openFiles, abi::StreamWorkspaceBytes),
      place(bytesInAnnex, LargeBuffers, service.largeBufferBytes),
      place(bytesInAnnex, 1,
            settings.exportDirectory.empty()
                ? ArenaImage::bytesFor(settings.memoryBytes)
                : sizeof(abi::FileArena))};
}

abi::FileAnnex Layout::annexAt(uint64_t address) const {
  auto [workspaces, largeBuffers, arena] = service.annex;
  return {address + workspaces, address + largeBuffers, address + arena};
}

std::vector<char> Layout::head(uint64_t address, uint64_t shared,
                               uint64_t annex) const {
  std::vector<char> bytes(service.descriptors +
                          (service.descriptorCount + abi::Borrowers) *
                              sizeof(abi::Descriptor));
  for (int32_t handle = 0; handle < abi::FirstFileHandle; ++handle) {
    abi::Descriptor file = standardStream(handle);
    std::memcpy(&bytes[service.descriptors + handle * sizeof file], &file,
                sizeof file);
  }
  for (uint32_t error = 0; error < ErrorTexts; ++error)
    std::string_view(std::strerror(static_cast<int>(error)))
        .copy(&bytes[service.errorTexts + error * abi::ErrorTextBytes],
              abi::ErrorTextBytes - 1);

  abi::FileServiceBlock placed = service;
  for (uint64_t *field :
       {&placed.descriptors, &placed.errorTexts, &placed.nearWorkspaces})
    *field += address;
  placed.spares = annex;
  placed.annex = annex ? annexAt(annex) : abi::FileAnnex();
  placed.mailbox = shared + offsetof(SharedMemory, mailbox);
  placed.ports = shared + offsetof(SharedMemory, ports);
  placed.portData = shared + offsetof(SharedMemory, portData);
  placed.logRuns = shared + offsetof(SharedMemory, logRuns);
  placed.logData = shared + offsetof(SharedMemory, logData);
  placed.texts = shared + offsetof(SharedMemory, texts);
  std::memcpy(bytes.data(), &placed, sizeof placed);
  return bytes;
}

} // namespace warpstack::files
