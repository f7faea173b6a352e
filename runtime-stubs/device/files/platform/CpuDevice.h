// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Stands in for a device and a running kernel, so that host threads can call
// the functions of Api.h.
#pragma once

#include "runtime-stubs/device/files/Api.h"
#include "runtime-stubs/host/files/FileSettings.h"
#include "runtime-stubs/host/files/Service.h"

namespace warpstack::device {

/// There can be one at a time. It aborts if it cannot be set up.
class CpuDevice {
public:
  explicit CpuDevice(const files::FileSettings &settings);
  ~CpuDevice();

  files::Service &service() { return *host; }

private:
  std::unique_ptr<char[]> memory;
  std::unique_ptr<files::SharedMemory> mapped;
  std::unique_ptr<files::Service> host;
};

} // namespace warpstack::device
