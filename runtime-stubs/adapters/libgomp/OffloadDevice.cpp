// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/adapters/libgomp/OffloadDevice.h"

#include "runtime-stubs/adapters/Registry.h"
#include "runtime-stubs/adapters/libgomp/Teams.h"
#include "runtime-stubs/host/cuda/CudaDevice.h"
#include "runtime-stubs/host/cuda/CudaDriver.h"

namespace warpstack::gomp {
namespace {

constexpr int MaxRegistersPerMultiprocessor = 82;

/// Beyond WARPSTACK_STACK_SIZE, for libgomp's and newlib's own frames.
constexpr uint32_t UntaggedReservedBytes = 12 * 1024;

/// What GCC's own entry expects.
constexpr abi::Tag UntaggedEntry = {
    .abiVersion = abi::UntaggedVersion,
    .ownArguments = 1,
    .appendedArguments = abi::UntaggedAppendedArgumentCount,
    .ownArgumentBytes = sizeof(void *),
    .requirements = abi::WarpOwnsStack | abi::SlotPerBlock,
    .traits = abi::Unbounded,
    .reservedStackBytes = UntaggedReservedBytes};

} // namespace

Image::Image(const ImageDescriptor &original)
    : handshake(".version 6.0\n.target sm_30\n.address_size 64\n"
                ".visible .global .align 4 .u32 " +
                std::string(abi::HandshakeSymbol) + " = " +
                std::to_string(abi::CurrentVersion) + ";\n"),
      objects(original.objects, original.objects + original.objectCount),
      extended(original) {
  objects.push_back({handshake.c_str(), handshake.size() + 1});
  extended.objects = objects.data();
  extended.objectCount = objects.size();
}

OffloadDevice &OffloadDevice::at(int ordinal) {
  static std::mutex mutex;
  static auto &devices = *new std::map<int, OffloadDevice>;
  std::lock_guard lock(mutex);
  return devices[ordinal];
}

Status OffloadDevice::open() {
  Result<const cuda::Driver *> driver = cuda::loadDriver();
  WARPSTACK_TRY(driver);
  const cuda::Driver &cu = **driver;
  cuda::CUdevice ordinal = 0;
  int registers = 0;
  WARPSTACK_TRY(cu.check(cu.ctxGetDevice(&ordinal), "cuCtxGetDevice"));
  WARPSTACK_TRY(cu.check(
      cu.deviceGetAttribute(&registers, MaxRegistersPerMultiprocessor, ordinal),
      "cuDeviceGetAttribute"));
  registersPerMultiprocessor = registers;

  context = cu.currentContext();
  auto made = Registry::get().launcherFor(context, cuda::adoptCurrentContext);
  WARPSTACK_TRY(made);
  launcher = *made;
  return {};
}

void OffloadDevice::close() {
  if (launcher->isInherited())
    return;
  std::lock_guard lock(running);
  Registry::get().removeContext(context);
  launcher = nullptr;
}

Status OffloadDevice::addKernels(Image &image, const AddressRange *ranges) {
  const cuda::Driver &cu = **cuda::loadDriver();
  const ImageDescriptor &descriptor = *image.descriptor();
  // The stock plugin keeps the cubin that it linked to itself, so this links
  // again.
  std::string text;
  for (const PtxObject &object :
       std::span(descriptor.objects, descriptor.objectCount))
    text.append(object.text, object.size);
  Result<ImageFacts> facts = launcher->device().examine(text);
  WARPSTACK_TRY(facts);
  for (unsigned index = 0; index < descriptor.kernelCount; ++index) {
    const auto *stock =
        reinterpret_cast<const StockKernel *>(ranges[index].start);
    if (stock->name != &descriptor.kernels[index])
      return Failure{FailureKind::Incompatible,
                     "libgomp's nvptx plugin does not describe its kernels as "
                     "GCC 12's does"};
    // The stock plugin keeps its modules to itself.
    WARPSTACK_TRY(
        cu.callOptional("cuFuncGetModule", &image.module, stock->function));
    Result<Kernel> kernel =
        launcher->describe(image.module, stock->function, stock->name->name,
                           facts->of(stock->name->name));
    WARPSTACK_TRY(kernel);
    // That misdescribes an untagged OpenACC kernel, but none comes to `run`.
    if (kernel->tag.abiVersion == abi::UntaggedVersion)
      kernel->tag = UntaggedEntry;
    Registry::get().addKernel({launcher, image.module, *kernel});
  }
  return {};
}

Status OffloadDevice::run(const StockKernel *stock, void *arguments,
                          void **requests) {
  std::shared_lock lock(running);
  const auto *bound = Registry::get().findKernel(stock->function);
  if (!bound)
    return Failure{FailureKind::NotFound,
                   "libgomp asked for a kernel that is not loaded"};
  std::shared_lock together(libraryState, std::defer_lock);
  std::unique_lock alone(libraryState, std::defer_lock);
  if (bound->kernel.tag.traits & abi::MayOverlap)
    together.lock();
  else
    alone.lock();

  Device &device = launcher->device();
  Geometry geometry = chooseGeometry(requests, *stock, device.properties(),
                                     registersPerMultiprocessor);
  auto launch = [&] {
    return launcher->launchTeamsAndWait(
        bound->kernel, geometry, std::as_bytes(std::span(&arguments, 1)));
  };
  // If there are arguments, the stock plugin has just copied them on this
  // thread, and has left the context current.
  if (arguments)
    return launch();
  WARPSTACK_TRY(device.activate());
  Status ran = launch();
  device.deactivate();
  return ran;
}

} // namespace warpstack::gomp
