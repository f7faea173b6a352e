// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the functions of the C API share.
#pragma once

#include "runtime-stubs/host/Launcher.h"

#include <warpstack/runtime.h>

#include <initializer_list>
#include <mutex>
#include <unordered_map>

// NOLINTBEGIN(readability-identifier-naming): C names

struct warpstack_device {
  std::unique_ptr<warpstack::Launcher> launcher;
};

struct warpstack_kernel {
  warpstack_device &device;
  warpstack::Kernel kernel;
};

struct warpstack_module {
  warpstack_device &device;
  warpstack::ModuleHandle handle;
  warpstack::ImageFacts facts;
  std::mutex mutex{};
  std::unordered_map<std::string, warpstack_kernel> kernels{};
};

// NOLINTEND(readability-identifier-naming)

namespace warpstack {

/// Keeps a failure's message for warpstack_last_error.
warpstack_status toApiStatus(const Status &status);

/// Names the first of the arguments that is null.
Status requireArguments(
    std::initializer_list<std::pair<const char *, const void *>> arguments);

/// Runs `action`, which returns a Status, with the device's context current.
template <typename Action>
Status onDevice(warpstack_device &device, Action action) {
  Launcher &launcher = *device.launcher;
  Status status = launcher.device().activate();
  if (status) {
    status = action(launcher);
    launcher.device().deactivate();
  }
  return status ? status : launcher.explain(status.error());
}

} // namespace warpstack
