// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The calls of libgomp's plugin interface that the adapter takes part in.
//
// libgomp holds the device's lock in all of them but `run`, and takes it again
// at exit. So those print their errors and return, and only `run` is fatal.
#include "runtime-stubs/adapters/libgomp/OffloadDevice.h"
#include "runtime-stubs/adapters/libgomp/StockPlugin.h"
#include "runtime-stubs/host/FaultMessage.h"

using namespace warpstack;
using namespace warpstack::gomp;

namespace {

/// Never destroyed, and neither is a device: libgomp calls in while the process
/// exits, and other threads may still be waiting for their kernels then.
class Devices {
public:
  static Devices &get() {
    static Devices &instance = *new Devices;
    return instance;
  }

  void add(int ordinal, std::unique_ptr<OffloadDevice> device) {
    std::lock_guard lock(mutex);
    current[ordinal] = devices.emplace_back(std::move(device)).get();
  }

  OffloadDevice &device(int ordinal) {
    std::lock_guard lock(mutex);
    return *current.at(ordinal);
  }

  /// The same object each time, since the stock plugin goes by its address.
  const Image &image(int ordinal, const ImageDescriptor *original) {
    std::lock_guard lock(mutex);
    return images.try_emplace({ordinal, original}, *original).first->second;
  }

  void forgetImage(int ordinal, const ImageDescriptor *original) {
    std::lock_guard lock(mutex);
    images.erase({ordinal, original});
  }

private:
  std::mutex mutex;
  std::vector<std::unique_ptr<OffloadDevice>> devices;
  std::map<int, OffloadDevice *> current;
  std::map<std::pair<int, const ImageDescriptor *>, Image> images;
};

Status checkImageVersion(unsigned version) {
  if (version == ImageVersion)
    return {};
  auto spell = [](unsigned both) {
    return std::to_string(both >> 16) + "." + std::to_string(both & 0xffff);
  };
  return Failure{FailureKind::Incompatible,
                 "the image has libgomp interface version " + spell(version) +
                     ", and this adapter knows version " + spell(ImageVersion) +
                     "; build the program with GCC 12"};
}

/// A trap fails the calls of every thread, and any of them may end the process.
void printFault(OffloadDevice &device) {
  if (std::optional<Failure> fault = device.fault())
    printError(*fault);
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

bool GOMP_OFFLOAD_init_device(int ordinal) {
  if (!WARPSTACK_STOCK(init_device)(ordinal))
    return false;
  auto device = OffloadDevice::adopt();
  if (!device) {
    printError(device.error());
    return false;
  }
  Devices::get().add(ordinal, std::move(*device));
  return true;
}

bool GOMP_OFFLOAD_fini_device(int ordinal) {
  OffloadDevice &device = Devices::get().device(ordinal);
  device.waitForRuns();
  printFault(device);
  device.closeFiles();
  device.releaseStacks();
  return WARPSTACK_STOCK(fini_device)(ordinal);
}

int GOMP_OFFLOAD_load_image(int ordinal, unsigned version,
                            const ImageDescriptor *original,
                            AddressRange **ranges) {
  if (Status known = checkImageVersion(version); !known) {
    printError(known.error());
    return -1;
  }
  const Image &image = Devices::get().image(ordinal, original);
  int count =
      WARPSTACK_STOCK(load_image)(ordinal, version, image.descriptor(), ranges);
  if (count < 0)
    return count;
  Status added = Devices::get().device(ordinal).addKernels(image, *ranges);
  if (added)
    return count;
  printError(added.error());
  return -1;
}

bool GOMP_OFFLOAD_unload_image(int ordinal, unsigned version,
                               const ImageDescriptor *original) {
  if (!checkImageVersion(version))
    return true;
  OffloadDevice &device = Devices::get().device(ordinal);
  const Image &image = Devices::get().image(ordinal, original);
  printFault(device);
  device.removeKernels(image);
  bool unloaded =
      WARPSTACK_STOCK(unload_image)(ordinal, version, image.descriptor());
  Devices::get().forgetImage(ordinal, original);
  return unloaded;
}

// The stock plugin prints an error as soon as it fails, so it is asked only
// once the stacks are gone. It must see OpenACC's allocations, though: it
// reports them to profilers, and does its deferred frees there.
void *GOMP_OFFLOAD_alloc(int ordinal, size_t bytes) {
  OffloadDevice &device = Devices::get().device(ordinal);
  if (!GOMP_PLUGIN_acc_thread())
    if (Result<DeviceAddress> address = device.allocate(bytes))
      return reinterpret_cast<void *>(*address);
  void *memory = WARPSTACK_STOCK(alloc)(ordinal, bytes);
  if (!memory && device.releaseStacks())
    return WARPSTACK_STOCK(alloc)(ordinal, bytes);
  return memory;
}

void GOMP_OFFLOAD_run(int ordinal, const StockKernel *kernel, void *arguments,
                      void **requests) {
  Status ran = Devices::get().device(ordinal).run(kernel, arguments, requests);
  if (!ran)
    fail(ran.error());
}

} // extern "C"
#pragma GCC visibility pop
