// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The "libcuda.so" that libomptarget opens. It defines only the calls that it
// must see. It depends on the real libcuda.so.1, where dlsym finds the rest.
#include "runtime-stubs/adapters/Registry.h"
#include "runtime-stubs/host/FaultMessage.h"
#include "runtime-stubs/host/Statistics.h"
#include "runtime-stubs/host/cuda/CudaDevice.h"
#include "runtime-stubs/host/cuda/CudaDriver.h"
#include "runtime-stubs/host/cuda/image/Examine.h"

using namespace warpstack;
using namespace warpstack::cuda;

namespace {

const Driver &cu() {
  static const Driver &driver = *valueOrAbort(loadDriver());
  return driver;
}

Result<Launcher *> currentLauncher() {
  return Registry::get().launcherFor(cu().currentContext(),
                                     adoptContextAndStreams);
}

Status prepareModule(ModuleHandle module, const void *image) {
  Result<Launcher *> launcher = currentLauncher();
  WARPSTACK_TRY(launcher);
  return Registry::get().addModule(**launcher, module, imageAt(image));
}

Status addKernel(ModuleHandle module, FunctionHandle function,
                 const char *name) {
  Result<Launcher *> launcher = currentLauncher();
  WARPSTACK_TRY(launcher);
  return Registry::get().addKernel(**launcher, module, function, name);
}

std::span<const std::byte> argumentBuffer(void **extra) {
  const std::byte *buffer = nullptr;
  size_t size = 0;
  for (; extra && extra[0]; extra += 2) {
    auto key = reinterpret_cast<uintptr_t>(extra[0]);
    if (key == LaunchBufferPointer)
      buffer = static_cast<const std::byte *>(extra[1]);
    else if (key == LaunchBufferSize)
      size = *static_cast<size_t *>(extra[1]);
  }
  return {buffer, buffer ? size : 0};
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

CUresult cuModuleLoadDataEx(ModuleHandle *module, const void *image,
                            unsigned optionCount, int *options, void **values) {
  if (CUresult code =
          cu().moduleLoadDataEx(module, image, optionCount, options, values))
    return code;
  CUresult code =
      toDriverStatus(prepareModule(*module, image), ErrorInvalidValue);
  if (code != Success)
    cu().moduleUnload(*module);
  return code;
}

CUresult cuModuleUnload(ModuleHandle module) {
  Registry::get().removeModule(module);
  return cu().moduleUnload(module);
}

CUresult cuModuleGetFunction(FunctionHandle *function, ModuleHandle module,
                             const char *name) {
  if (CUresult code = cu().moduleGetFunction(function, module, name))
    return code;
  // libomptarget crashes if this call fails, so the launch fails instead.
  Status added = addKernel(module, *function, name);
  return Registry::get().findKernel(*function)
             ? Success
             : toDriverStatus(added, ErrorInvalidImage);
}

// libomptarget adds these up, to check the arguments that it will pass.
CUresult cuFuncGetParamInfo(FunctionHandle function, size_t index,
                            size_t *offset, size_t *bytes) {
  const Registry::BoundKernel *bound = Registry::get().findKernel(function);
  if (bound && (!bound->readiness || index >= bound->kernel.tag.ownArguments))
    return ErrorInvalidValue;
  Status asked =
      cu().callOptional("cuFuncGetParamInfo", function, index, offset, bytes);
  if (asked)
    return Success;
  return asked.error().driverCode ? asked.error().driverCode : ErrorNotFound;
}

CUresult cuLaunchKernel(FunctionHandle function, unsigned gridX, unsigned gridY,
                        unsigned gridZ, unsigned blockX, unsigned blockY,
                        unsigned blockZ, unsigned sharedBytes,
                        StreamHandle stream, void **parameters, void **extra) {
  const Registry::BoundKernel *bound = Registry::get().findKernel(function);
  if (!bound)
    return cu().launchKernel(function, gridX, gridY, gridZ, blockX, blockY,
                             blockZ, sharedBytes, stream, parameters, extra);
  if (!bound->readiness)
    return toDriverStatus(bound->readiness, ErrorInvalidImage);
  Geometry geometry = {
      {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes};
  return toDriverStatus(bound->launcher->launch(bound->kernel, geometry,
                                                argumentBuffer(extra), stream),
                        ErrorLaunchFailed);
}

CUresult cuMemAlloc_v2(DeviceAddress *address, size_t bytes) {
  return Registry::get().allocateOverStacks(
      ErrorOutOfMemory, [&] { return cu().memAlloc(address, bytes); });
}

CUresult cuStreamDestroy_v2(StreamHandle stream) {
  Registry::get().forgetStream(stream);
  return cu().streamDestroy(stream);
}

// Other libraries, such as MPI's, retain and release the context at any time,
// and may come here too. libomptarget unloads its modules first.
CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
  CUcontext context = nullptr;
  if (cu().primaryCtxRetain(&context, device) == Success) {
    if (!Registry::get().isInUse(context))
      Registry::get().removeContext(context);
    cu().primaryCtxRelease(device);
  }
  return cu().primaryCtxRelease(device);
}

// A trap fails whichever call comes next, and libomptarget asks for the text
// of every failure before it aborts.
CUresult cuGetErrorString(CUresult code, const char **text) {
  Registry::get().exitIfAsked();
  Registry::get().printFaults();
  Statistics::get().write();
  return cu().getErrorString(code, text);
}

} // extern "C"
#pragma GCC visibility pop
