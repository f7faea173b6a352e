// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the adapter keeps for a device that the stock plugin has opened.
#pragma once

#include "runtime-stubs/adapters/libgomp/Interface.h"
#include "runtime-stubs/host/Launcher.h"
#include "runtime-stubs/host/cuda/CudaDriver.h"
#include <shared_mutex>

namespace warpstack::gomp {

/// An image as the stock plugin gets it: with one more object, which defines
/// the symbol that tagged entries need in order to link.
class Image {
public:
  explicit Image(const ImageDescriptor &original);
  Image(const Image &) = delete;

  const ImageDescriptor *descriptor() const { return &extended; }

private:
  std::string handshake;
  std::vector<PtxObject> objects;
  ImageDescriptor extended;
};

/// Safe to use from many threads. A running kernel holds up no other.
class OffloadDevice {
public:
  /// Works in the calling thread's context.
  static Result<std::unique_ptr<OffloadDevice>> adopt();

  /// `ranges` are what the stock plugin returned for the image.
  Status addKernels(const Image &image, const AddressRange *ranges);
  void removeKernels(const Image &image);

  Status run(const StockKernel *kernel, void *arguments, void **requests);
  /// Other threads may be in `run` when the program exits.
  void waitForRuns() { std::lock_guard lock(running); }
  /// Gives up idle stacks rather than fail.
  Result<DeviceAddress> allocate(uint64_t bytes);
  /// Returns whether there were any idle ones.
  bool releaseStacks();
  void closeFiles() { launcher->closeFiles(); }
  /// What a kernel reported before it trapped, if any did.
  std::optional<Failure> fault() { return launcher->fault(); }

private:
  struct LoadedKernel {
    const Image *image;
    Kernel kernel;
  };

  Result<Kernel> describe(const StockKernel &kernel);
  const Kernel *findKernel(const StockKernel *kernel);
  template <typename Action>
  auto inContext(Action action) -> decltype(action());

  std::unique_ptr<Launcher> launcher;
  cuda::CUcontext context = nullptr;
  uint32_t registersPerMultiprocessor = 0;

  std::shared_mutex running;
  std::mutex mutex;
  std::map<const StockKernel *, LoadedKernel> kernels;
};

} // namespace warpstack::gomp
