// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/adapters/cudart/KernelTable.h"

#include "runtime-stubs/adapters/Registry.h"
#include "runtime-stubs/host/cuda/CudaDevice.h"
#include "runtime-stubs/host/cuda/CudaDriver.h"

#include <cstdlib>
#include <cstring>

namespace warpstack::cudart {
namespace {

Result<std::shared_ptr<const BoundKernel>> bind(FunctionHandle function) {
  Result<Launcher *> launcher =
      Registry::get().launcherFor(currentContext(), cuda::adoptCurrentContext);
  WARPSTACK_TRY(launcher);
  const cuda::Driver &cu = **cuda::loadDriver();
  ModuleHandle module = nullptr;
  const char *name = nullptr;
  WARPSTACK_TRY(cu.callOptional("cuFuncGetModule", &module, function));
  WARPSTACK_TRY(cu.callOptional("cuFuncGetName", &name, function));
  Result<Kernel> kernel = (*launcher)->describe(module, function, name);
  WARPSTACK_TRY(kernel);
  if (!kernel->needsStack())
    return std::shared_ptr<const BoundKernel>();

  WARPSTACK_TRY(shakeHands((*launcher)->device(), module));
  BoundKernel bound = {**launcher, *kernel, {}};
  for (size_t index = 0; index < kernel->tag.ownArguments; ++index) {
    auto &[offset, size] = bound.parameters.emplace_back();
    WARPSTACK_TRY(
        cu.callOptional("cuFuncGetParamInfo", function, index, &offset, &size));
    if (offset + size > kernel->tag.ownArgumentBytes)
      return Failure{FailureKind::Incompatible,
                     "the tag of " + kernel->name +
                         " disagrees with the driver about its arguments"};
  }
  // Many programs ignore errors and leave files open. This runs before the CUDA
  // runtime's own exit handler, which ends the contexts.
  static int atExit = std::atexit([] {
    KernelTable::get().forgetHandles();
    Registry::get().removeAllContexts();
  });
  (void)atExit;
  return std::make_shared<const BoundKernel>(std::move(bound));
}

} // namespace

const void *currentContext() {
  Result<const cuda::Driver *> driver = cuda::loadDriver();
  return driver ? (*driver)->currentContext() : nullptr;
}

std::vector<std::byte> BoundKernel::pack(void *const *arguments) const {
  if (!arguments)
    return {};
  std::vector<std::byte> bytes(kernel.tag.ownArgumentBytes);
  for (const auto &[offset, size] : parameters)
    std::memcpy(bytes.data() + offset, *arguments++, size);
  return bytes;
}

KernelTable &KernelTable::get() {
  // Never destroyed: images unregister from destructors.
  static KernelTable &instance = *new KernelTable;
  return instance;
}

Result<std::shared_ptr<const BoundKernel>>
KernelTable::find(const Runtime &runtime, const void *symbol) {
  // This also loads the image and makes the device's context current.
  void *handle = nullptr;
  if (runtime.getFuncBySymbol(&handle, symbol) != Success)
    return std::shared_ptr<const BoundKernel>();
  auto function = static_cast<FunctionHandle>(handle);
  {
    std::shared_lock lock(mutex);
    if (auto known = kernels.find(function); known != kernels.end())
      return known->second;
  }
  auto bound = bind(function);
  WARPSTACK_TRY(bound);
  std::lock_guard lock(mutex);
  return kernels.try_emplace(function, *bound).first->second;
}

void KernelTable::add(const void *image, const void *symbol) {
  std::lock_guard lock(mutex);
  symbolsByImage.emplace(image, symbol);
}

void KernelTable::removeImage(const void *image) {
  std::lock_guard lock(mutex);
  symbolsByImage.erase(image);
  kernels.clear();
}

std::vector<const void *> KernelTable::symbols() {
  std::shared_lock lock(mutex);
  std::vector<const void *> all;
  all.reserve(symbolsByImage.size());
  for (const auto &[image, symbol] : symbolsByImage)
    all.push_back(symbol);
  return all;
}

void KernelTable::forgetHandles() {
  std::lock_guard lock(mutex);
  kernels.clear();
}

} // namespace warpstack::cudart
