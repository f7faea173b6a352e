// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/adapters/libgomp/OffloadDevice.h"

#include "runtime-stubs/adapters/libgomp/Teams.h"
#include "runtime-stubs/host/cuda/CudaDevice.h"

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

Result<std::unique_ptr<OffloadDevice>> OffloadDevice::adopt() {
  auto backEnd = cuda::adoptCurrentContext();
  WARPSTACK_TRY(backEnd);
  auto launcher = Launcher::create(std::move(*backEnd));
  WARPSTACK_TRY(launcher);

  const cuda::Driver &cu = **cuda::loadDriver();
  cuda::CUdevice ordinal = 0;
  int registers = 0;
  WARPSTACK_TRY(cu.check(cu.ctxGetDevice(&ordinal), "cuCtxGetDevice"));
  WARPSTACK_TRY(cu.check(
      cu.deviceGetAttribute(&registers, MaxRegistersPerMultiprocessor, ordinal),
      "cuDeviceGetAttribute"));

  auto device = std::make_unique<OffloadDevice>();
  device->launcher = std::move(*launcher);
  device->context = cu.currentContext();
  device->registersPerMultiprocessor = registers;
  return device;
}

Result<Kernel> OffloadDevice::describe(const StockKernel &stock) {
  // The stock plugin keeps its modules to itself.
  ModuleHandle module = nullptr;
  WARPSTACK_TRY((*cuda::loadDriver())
                    ->callOptional("cuFuncGetModule", &module, stock.function));
  Result<Kernel> kernel =
      launcher->describe(module, stock.function, stock.name->name);
  // That misdescribes an untagged OpenACC kernel, but none comes to `run`.
  if (kernel && kernel->tag.abiVersion == abi::UntaggedVersion)
    kernel->tag = UntaggedEntry;
  return kernel;
}

Status OffloadDevice::addKernels(const Image &image,
                                 const AddressRange *ranges) {
  const ImageDescriptor &descriptor = *image.descriptor();
  for (unsigned index = 0; index < descriptor.kernelCount; ++index) {
    const auto *stock =
        reinterpret_cast<const StockKernel *>(ranges[index].start);
    if (stock->name != &descriptor.kernels[index])
      return Failure{FailureKind::Incompatible,
                     "libgomp's nvptx plugin does not describe its kernels as "
                     "GCC 12's does"};
    Result<Kernel> kernel = describe(*stock);
    WARPSTACK_TRY(kernel);
    std::lock_guard lock(mutex);
    kernels.insert_or_assign(stock, LoadedKernel{&image, std::move(*kernel)});
  }
  return {};
}

void OffloadDevice::removeKernels(const Image &image) {
  std::lock_guard lock(mutex);
  std::erase_if(
      kernels, [&](const auto &entry) { return entry.second.image == &image; });
}

const Kernel *OffloadDevice::findKernel(const StockKernel *kernel) {
  std::lock_guard lock(mutex);
  auto found = kernels.find(kernel);
  return found == kernels.end() ? nullptr : &found->second.kernel;
}

template <typename Action>
auto OffloadDevice::inContext(Action action) -> decltype(action()) {
  if ((*cuda::loadDriver())->currentContext() == context)
    return action();
  WARPSTACK_TRY(launcher->device().activate());
  auto result = action();
  launcher->device().deactivate();
  return result;
}

Status OffloadDevice::run(const StockKernel *stock, void *arguments,
                          void **requests) {
  std::shared_lock lock(running);
  const Kernel *kernel = findKernel(stock);
  if (!kernel)
    return Failure{FailureKind::NotFound,
                   "libgomp asked for a kernel that is not loaded"};
  Geometry geometry =
      chooseGeometry(requests, *stock, launcher->device().properties(),
                     registersPerMultiprocessor);
  auto launch = [&] {
    return launcher->launchTeamsAndWait(
        *kernel, geometry, std::as_bytes(std::span(&arguments, 1)));
  };
  // If there are arguments, the stock plugin has just copied them on this
  // thread, and has left the context current.
  return arguments ? launch() : inContext(launch);
}

Result<DeviceAddress> OffloadDevice::allocate(uint64_t bytes) {
  return launcher->allocate(bytes);
}

bool OffloadDevice::releaseStacks() {
  Result<bool> released =
      inContext([&] { return Result<bool>(launcher->pool().trim()); });
  return released && *released;
}

} // namespace warpstack::gomp
