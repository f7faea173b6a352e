// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/device/files/platform/CpuDevice.h"

#include "runtime-stubs/device/files/Platform.h"
#include "runtime-stubs/host/files/ArenaImage.h"
#include "runtime-stubs/host/files/Layout.h"

#include <algorithm>
#include <cstdio>

namespace warpstack::device {
namespace {

/// Fresh device memory is not zero, and nothing may count on it.
constexpr char Poison = '\xa5';

template <typename Outcome>
Outcome require(Outcome outcome) {
  if (!outcome) {
    std::fprintf(stderr, "%s\n", outcome.error().message.c_str());
    std::abort();
  }
  return outcome;
}

} // namespace

CpuDevice::CpuDevice(const files::FileSettings &settings)
    : mapped(std::make_unique<files::SharedMemory>()) {
  files::Layout layout(settings);
  uint64_t bytes = layout.bytes() + layout.annexBytes();
  memory = std::make_unique_for_overwrite<char[]>(bytes);
  std::fill_n(memory.get(), bytes, Poison);
  auto address = reinterpret_cast<uint64_t>(memory.get());
  uint64_t annex = address + layout.bytes();
  std::ranges::copy(
      layout.head(address, reinterpret_cast<uint64_t>(mapped.get()), annex),
      memory.get());
  auto arena = require(files::ArenaImage::create(settings.memoryBytes));
  (void)arena->forEachPart([&](uint64_t offset, std::span<char> part) {
    std::ranges::copy(part, at<char>(layout.annexAt(annex).arena + offset));
    return Status();
  });

  host = std::make_unique<files::Service>(
      *mapped, std::move(*require(files::makeBackend(settings))));
  (void)require(host->kernelStarts());
  cpuFileService = reinterpret_cast<abi::FileServiceBlock *>(memory.get());
}

CpuDevice::~CpuDevice() { cpuFileService = nullptr; }

} // namespace warpstack::device
