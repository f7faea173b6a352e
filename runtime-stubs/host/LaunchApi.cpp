// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The functions of <warpstack/runtime.h>.
#include "runtime-stubs/host/ApiSupport.h"
#include "runtime-stubs/host/BackEnds.h"

#include <algorithm>
#include <cstdlib>
#include <set>

using namespace warpstack;

namespace {

/// Programs often end without closing a device, and still expect its files.
class OpenDevices {
public:
  /// First called once a driver has started, so that its handler runs later.
  static OpenDevices &get() {
    static OpenDevices *instance = [] {
      std::atexit([] { get().exportFiles(); });
      return new OpenDevices;
    }();
    return *instance;
  }

  void add(warpstack_device *device) {
    std::lock_guard lock(mutex);
    devices.insert(device);
  }
  void remove(warpstack_device *device) {
    std::lock_guard lock(mutex);
    devices.erase(device);
  }

private:
  void exportFiles() {
    std::lock_guard lock(mutex);
    for (warpstack_device *device : devices)
      if (!device->launcher->isInherited())
        device->launcher->finishFiles();
  }

  std::mutex mutex;
  std::set<warpstack_device *> devices;
};

DeviceAddress addressOf(const void *pointer) {
  return reinterpret_cast<DeviceAddress>(pointer);
}

Geometry geometryOf(const warpstack_launch_config &config) {
  auto extent = [](const uint32_t(&size)[3]) {
    return std::array{size[0], std::max(size[1], 1U), std::max(size[2], 1U)};
  };
  return {extent(config.grid), extent(config.block), config.shared_bytes};
}

/// Finds out how a structure's members become the kernel's arguments.
Status matchArguments(Device &device, Kernel &kernel) {
  std::vector<uint32_t> &alignments = kernel.facts.argumentAlignments;
  std::optional<size_t> asMembers = kernel.argumentBytes;
  Status located = locateArguments(device, kernel);
  if (!located && located.error().kind == FailureKind::NotFound)
    return alignments.empty()
               ? Status()
               : located.error().within("an argument is aligned to over 16");
  WARPSTACK_TRY(located);
  if (!alignments.empty())
    alignments.resize(kernel.parameters.size());
  else if (asMembers && asMembers != kernel.argumentBytes)
    return Failure{FailureKind::Incompatible,
                   "an argument is aligned to over 16, and its cubin does not "
                   "say which; pass -lineinfo to ptxas"};
  return {};
}

Status launchWithMembers(Launcher &launcher, const Kernel &kernel,
                         const warpstack_launch_config &config,
                         std::span<const std::byte> members) {
  auto launch = [&](std::span<const std::byte> arguments) {
    return launcher.launch(kernel, geometryOf(config), arguments,
                           static_cast<StreamHandle>(config.stream));
  };
  if (kernel.facts.argumentAlignments.empty())
    return launch(members);
  auto placed = placeMembers(kernel, members);
  return placed ? launch(*placed)
                : placed.error().within("cannot run kernel " + kernel.name);
}

Result<Kernel> describeKernel(Launcher &launcher,
                              const warpstack_module &module,
                              const std::string &name) {
  auto function = launcher.device().findFunction(module.handle, name);
  if (!function)
    return function.error().within("no kernel " + name);
  Result<Kernel> kernel =
      launcher.describe(module.handle, *function, name, module.facts.of(name));
  WARPSTACK_TRY(kernel);
  if (kernel->tag.requirements & abi::ArgumentsByAddress)
    return Failure{FailureKind::Incompatible,
                   "kernel " + name +
                       " is from GCC for amdgcn, and needs the heap and "
                       "console that only libgomp sets up"};
  if (Status matched = matchArguments(launcher.device(), *kernel); !matched)
    return matched.error().within("cannot load kernel " + name);
  return kernel;
}

/// The common shape: check the arguments, then act in the device's context.
template <typename Action>
warpstack_status
call(warpstack_device *device,
     std::initializer_list<std::pair<const char *, const void *>> required,
     Action action) {
  Status valid = requireArguments(required);
  return toApiStatus(valid ? onDevice(*device, action) : valid);
}

} // namespace

warpstack_status warpstack_count_devices(int *count) {
  return toApiStatus([&]() -> Status {
    WARPSTACK_TRY(requireArguments({{"count", count}}));
    *count = 0;
    Result<int> found = countDevices();
    WARPSTACK_TRY(found);
    *count = *found;
    return {};
  }());
}

warpstack_status warpstack_open_device(int ordinal, warpstack_device **device) {
  return toApiStatus([&]() -> Status {
    WARPSTACK_TRY(requireArguments({{"device", device}}));
    *device = nullptr;
    auto backEnd = openDevice(ordinal);
    WARPSTACK_TRY(backEnd);
    auto launcher = Launcher::create(std::move(*backEnd));
    WARPSTACK_TRY(launcher);
    *device = new warpstack_device{std::move(*launcher)};
    OpenDevices::get().add(*device);
    return {};
  }());
}

void warpstack_close_device(warpstack_device *device) {
  if (!device || device->launcher->isInherited())
    return;
  OpenDevices::get().remove(device);
  (void)onDevice(*device, [](Launcher &launcher) {
    launcher.pool().clear();
    return Status();
  });
  delete device;
}

const char *warpstack_device_architecture(const warpstack_device *device) {
  return device ? device->launcher->device().properties().architecture.c_str()
                : "";
}

warpstack_status warpstack_load_module(warpstack_device *device,
                                       const void *image, size_t size,
                                       warpstack_module **module) {
  return call(
      device, {{"device", device}, {"image", image}, {"module", module}},
      [&](Launcher &launcher) -> Status {
        *module = nullptr;
        Device &backEnd = launcher.device();
        Result<ModuleHandle> handle =
            backEnd.loadModule({static_cast<const std::byte *>(image), size});
        WARPSTACK_TRY(handle);
        auto facts = backEnd.examine({static_cast<const char *>(image), size});
        Status ready = facts ? shakeHands(backEnd, *handle) : facts.error();
        if (ready)
          *module = new warpstack_module{*device, *handle, std::move(*facts)};
        else
          backEnd.unloadModule(*handle);
        return ready;
      });
}

void warpstack_unload_module(warpstack_module *module) {
  if (!module)
    return;
  (void)onDevice(module->device, [&](Launcher &launcher) {
    launcher.device().unloadModule(module->handle);
    return Status();
  });
  delete module;
}

warpstack_status warpstack_find_kernel(warpstack_module *module,
                                       const char *name,
                                       warpstack_kernel **kernel) {
  return call(
      module ? &module->device : nullptr,
      {{"module", module}, {"name", name}, {"kernel", kernel}},
      [&](Launcher &launcher) -> Status {
        *kernel = nullptr;
        std::lock_guard lock(module->mutex);
        auto known = module->kernels.find(name);
        if (known == module->kernels.end()) {
          auto found = describeKernel(launcher, *module, name);
          WARPSTACK_TRY(found);
          known =
              module->kernels.insert({name, {module->device, *found}}).first;
        }
        *kernel = &known->second;
        return {};
      });
}

warpstack_status warpstack_launch(warpstack_kernel *kernel,
                                  const warpstack_launch_config *config,
                                  const void *arguments, size_t size) {
  return call(kernel ? &kernel->device : nullptr,
              {{"kernel", kernel},
               {"config", config},
               {"arguments", size ? arguments : ""}},
              [&](Launcher &launcher) {
                return launchWithMembers(
                    launcher, kernel->kernel, *config,
                    {static_cast<const std::byte *>(arguments), size});
              });
}

warpstack_status warpstack_create_stream(warpstack_device *device,
                                         void **stream) {
  return call(device, {{"device", device}, {"stream", stream}},
              [&](Launcher &launcher) -> Status {
                *stream = nullptr;
                Result<StreamHandle> made = launcher.device().createStream();
                WARPSTACK_TRY(made);
                *stream = *made;
                return {};
              });
}

void warpstack_destroy_stream(warpstack_device *device, void *stream) {
  if (!device || !stream)
    return;
  (void)onDevice(*device, [&](Launcher &launcher) {
    launcher.pool().forgetStream(static_cast<StreamHandle>(stream));
    launcher.device().destroyStream(static_cast<StreamHandle>(stream));
    return Status();
  });
}

warpstack_status warpstack_synchronize(warpstack_device *device, void *stream) {
  return call(device, {{"device", device}}, [&](Launcher &launcher) {
    return launcher.device().waitForStream(static_cast<StreamHandle>(stream));
  });
}

warpstack_status warpstack_allocate(warpstack_device *device, size_t size,
                                    void **memory) {
  return call(device, {{"device", device}, {"memory", memory}},
              [&](Launcher &launcher) -> Status {
                *memory = nullptr;
                Result<DeviceAddress> address = launcher.allocate(size);
                WARPSTACK_TRY(address);
                *memory = reinterpret_cast<void *>(*address);
                return {};
              });
}

void warpstack_free(warpstack_device *device, void *memory) {
  if (!device || !memory)
    return;
  (void)onDevice(*device, [&](Launcher &launcher) {
    launcher.device().release(addressOf(memory));
    return Status();
  });
}

warpstack_status warpstack_copy_to_device(warpstack_device *device, void *to,
                                          const void *from, size_t size) {
  return call(device, {{"device", device}, {"to", to}, {"from", from}},
              [&](Launcher &launcher) {
                return launcher.device().write(addressOf(to), from, size);
              });
}

warpstack_status warpstack_copy_to_host(warpstack_device *device, void *to,
                                        const void *from, size_t size) {
  return call(device, {{"device", device}, {"to", to}, {"from", from}},
              [&](Launcher &launcher) {
                return launcher.device().read(to, addressOf(from), size);
              });
}
