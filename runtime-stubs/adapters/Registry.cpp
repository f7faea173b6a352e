// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/adapters/Registry.h"

#include "runtime-stubs/host/FaultMessage.h"

namespace warpstack {

Registry &Registry::get() {
  static Registry &instance = *new Registry;
  return instance;
}

Result<Launcher *> Registry::launcherFor(const void *context,
                                         const DeviceFactory &makeDevice) {
  std::lock_guard lock(mutex);
  if (auto known = launchers.find(context); known != launchers.end())
    return known->second.get();
  auto device = makeDevice();
  WARPSTACK_TRY(device);
  auto launcher = Launcher::create(std::move(*device));
  WARPSTACK_TRY(launcher);
  return (launchers[context] = std::move(*launcher)).get();
}

Launcher *Registry::findLauncher(const void *context) {
  std::shared_lock lock(mutex);
  auto known = launchers.find(context);
  return known == launchers.end() ? nullptr : known->second.get();
}

void Registry::removeContext(const void *context) {
  std::lock_guard lock(mutex);
  auto known = launchers.find(context);
  if (known == launchers.end() || known->second->isInherited())
    return;
  Launcher &launcher = *known->second;
  std::erase_if(kernels, [&](const auto &entry) {
    return entry.second.launcher == &launcher;
  });
  if (launcher.device().activate()) {
    launcher.pool().trim();
    if (std::optional<Failure> fault = launcher.fault())
      printError(*fault);
    launcher.closeFiles();
    launcher.pool().clear();
    launcher.device().deactivate();
  }
  launchers.erase(known);
}

void Registry::removeAllContexts() {
  std::vector<const void *> contexts;
  {
    std::shared_lock lock(mutex);
    contexts.reserve(launchers.size());
    for (const auto &[context, launcher] : launchers)
      contexts.push_back(context);
  }
  for (const void *context : contexts)
    removeContext(context);
}

Status Registry::addKernel(Launcher &launcher, ModuleHandle module,
                           FunctionHandle function, const std::string &name) {
  Result<Kernel> kernel = launcher.describe(module, function, name);
  if (!kernel) {
    std::lock_guard lock(mutex);
    kernels.insert({function, {&launcher, module, {}, kernel.error()}});
    return kernel.error();
  }
  if (kernel->needsStack())
    addKernel({&launcher, module, *kernel});
  return {};
}

const Registry::BoundKernel *Registry::addKernel(BoundKernel bound) {
  std::lock_guard lock(mutex);
  BoundKernel &entry =
      kernels.try_emplace(bound.kernel.function, bound).first->second;
  if (!entry.readiness)
    entry = std::move(bound);
  return &entry;
}

const Registry::BoundKernel *Registry::findKernel(FunctionHandle function) {
  std::shared_lock lock(mutex);
  auto known = kernels.find(function);
  return known == kernels.end() ? nullptr : &known->second;
}

void Registry::removeModule(ModuleHandle module) {
  std::lock_guard lock(mutex);
  std::erase_if(kernels, [&](const auto &entry) {
    return entry.second.module == module;
  });
}

void Registry::removeAllKernels() {
  std::lock_guard lock(mutex);
  kernels.clear();
}

int Registry::allocateOverStacks(int outOfMemory,
                                 const std::function<int()> &allocate) {
  int code = allocate();
  if (code != outOfMemory)
    return code;
  bool released = false;
  std::shared_lock lock(mutex);
  for (auto &[context, launcher] : launchers)
    released |= launcher->pool().trim();
  return released ? allocate() : code;
}

void Registry::forgetStream(StreamHandle stream) {
  std::shared_lock lock(mutex);
  for (auto &[context, launcher] : launchers)
    launcher->pool().forgetStream(stream);
}

void Registry::printFaults() {
  std::shared_lock lock(mutex);
  for (auto &[context, launcher] : launchers)
    if (std::optional<Failure> fault = launcher->fault())
      printError(*fault);
}

} // namespace warpstack
