// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The shim's part in loading: the handshake, and the reading of tags.
#include "runtime-stubs/adapters/hsa/Shim.h"
#include "runtime-stubs/adapters/workarounds/Ending.h"
#include "runtime-stubs/host/FaultMessage.h"
#include "runtime-stubs/host/hsa/HsaDevice.h"

namespace warpstack::hsa {
namespace {

/// Both offload runtimes load each executable for one agent.
class Agents {
public:
  static Agents &get() {
    static Agents &instance = *new Agents;
    return instance;
  }
  void set(Executable executable, AgentHandle agent) {
    std::lock_guard lock(mutex);
    agents[executable] = agent;
  }
  void forget(Executable executable) {
    std::lock_guard lock(mutex);
    agents.erase(executable);
  }
  std::optional<AgentHandle> find(Executable executable) {
    std::lock_guard lock(mutex);
    auto known = agents.find(executable);
    return known == agents.end() ? std::nullopt : std::optional(known->second);
  }

private:
  std::mutex mutex;
  std::map<Executable, AgentHandle> agents;
};

/// Runs `action` with the launcher of the executable's agent, if it has one.
template <typename Action>
Code withLauncher(Executable executable, Action action) {
  std::optional<AgentHandle> agent = Agents::get().find(executable);
  if (!agent)
    return Success;
  Result<Launcher *> launcher = launcherFor(*agent);
  return toDriverStatus(launcher ? action(**launcher) : launcher.error(),
                        ErrorInvalidCodeObject);
}

Status addKernel(Launcher &launcher, ModuleHandle module,
                 const std::string &name) {
  auto function = launcher.device().findFunction(module, name);
  WARPSTACK_TRY(function);
  // libomptarget crashes if a look-up fails, so the launch fails instead. It
  // may refuse that itself, for the size of the arguments.
  if (Status added =
          Registry::get().addKernel(launcher, module, *function, name);
      !added)
    printError(added.error());
  return {};
}

/// `code` is the real look-up's.
Code afterLookUp(Code code, Executable executable, std::string name) {
  if (!name.ends_with(KernelSuffix))
    return code;
  name.erase(name.rfind(KernelSuffix));
  if (code == Success)
    code = withLauncher(executable, [&](Launcher &launcher) {
      return addKernel(launcher, moduleOf(executable), name);
    });
  if (code != Success)
    expectFatalExit();
  return code;
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

Code hsa_executable_load_code_object(Executable executable, AgentHandle agent,
                                     uint64_t object, const char *options) {
  Agents::get().set(executable, agent);
  return WARPSTACK_REAL(hsa_executable_load_code_object)(executable, agent,
                                                         object, options);
}

Code hsa_executable_load_agent_code_object(Executable executable,
                                           AgentHandle agent, Reader reader,
                                           const char *options, void *loaded) {
  Agents::get().set(executable, agent);
  return realDriver().executableLoad(executable, agent, reader, options,
                                     loaded);
}

Code hsa_executable_freeze(Executable executable, const char *options) {
  if (Code code = realDriver().executableFreeze(executable, options))
    return code;
  return withLauncher(executable, [&](Launcher &launcher) {
    return shakeHands(launcher.device(), moduleOf(executable));
  });
}

Code hsa_executable_destroy(Executable executable) {
  Registry::get().removeModule(moduleOf(executable));
  if (std::optional<AgentHandle> agent = Agents::get().find(executable))
    if (Launcher *launcher = Registry::get().findLauncher(contextOf(*agent)))
      static_cast<HsaDevice &>(launcher->device())
          .forgetModule(moduleOf(executable));
  Agents::get().forget(executable);
  return realDriver().executableDestroy(executable);
}

Code hsa_executable_get_symbol_by_name(Executable executable, const char *name,
                                       const AgentHandle *agent,
                                       Symbol *symbol) {
  Code code = realDriver().findSymbol(executable, name, agent, symbol);
  return afterLookUp(code, executable, name);
}

Code hsa_executable_get_symbol(Executable executable, const char *module,
                               const char *name, AgentHandle agent,
                               int32_t convention, Symbol *symbol) {
  Code code = WARPSTACK_REAL(hsa_executable_get_symbol)(
      executable, module, name, agent, convention, symbol);
  return afterLookUp(code, executable, name);
}

// libomptarget refuses a kernel that takes more than it has to give.
Code hsa_executable_symbol_get_info(Symbol symbol, SymbolInfo what,
                                    void *value) {
  const Driver &hsa = realDriver();
  Code code = hsa.symbolInfo(symbol, what, value);
  if (code != Success || what != SymbolInfo::KernelArgumentBytes)
    return code;
  uint64_t object = 0;
  code = hsa.symbolInfo(symbol, SymbolInfo::KernelObject, &object);
  const Registry::BoundKernel *bound =
      Registry::get().findKernel(functionOf(object));
  if (bound && !(bound->kernel.tag.requirements & abi::ArgumentsByAddress))
    *static_cast<uint32_t *>(value) -=
        bound->kernel.tag.appendedArguments * sizeof(uint64_t);
  return code;
}

} // extern "C"
#pragma GCC visibility pop

} // namespace warpstack::hsa
