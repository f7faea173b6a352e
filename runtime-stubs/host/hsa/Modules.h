// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Code objects on one agent, and their symbols. A module's handle is its
// executable's, and a function's is its kernel object.
#pragma once

#include "runtime-stubs/host/hsa/Stream.h"

#include <map>

namespace warpstack::hsa {

inline ModuleHandle moduleOf(Executable executable) {
  return reinterpret_cast<ModuleHandle>(executable);
}
inline FunctionHandle functionOf(uint64_t kernelObject) {
  return reinterpret_cast<FunctionHandle>(kernelObject);
}

/// Safe to use from many threads. Symbols may also be looked up in executables
/// that another library loaded.
class Modules {
public:
  explicit Modules(const Agent &agent) : agent(agent) {}

  Result<ModuleHandle> load(std::span<const std::byte> image);
  void unload(ModuleHandle module);

  Result<FunctionHandle> findFunction(ModuleHandle module,
                                      const std::string &name);
  Result<std::optional<DeviceRange>> findVariable(ModuleHandle module,
                                                  const std::string &name);
  /// `stackBytes` go to a kernel whose own use of the stack is not static.
  Result<KernelCode> codeOf(FunctionHandle function, uint32_t stackBytes);
  /// What a kernel left in abi::LastWordsSymbol, in any module.
  std::optional<Failure> findLastWords();

private:
  /// The HSA runtime reads the file for as long as the executable lives.
  struct Loaded {
    std::vector<std::byte> file;
    Reader reader = {};
    Executable executable = {};
  };
  /// The part of a kernel's descriptor that the HSA runtime does not tell.
  struct Descriptor {
    uint32_t resources[2];
    uint32_t properties;
  };
  struct Function {
    ModuleHandle module = nullptr;
    KernelCode code;
    /// Read at the first launch.
    std::optional<Descriptor> descriptor{};
  };

  Status prepare(Loaded &loaded) const;
  void destroy(const Loaded &loaded) const;
  Result<Symbol> findSymbol(ModuleHandle module, const std::string &name) const;
  Status
  ask(Symbol symbol,
      std::initializer_list<std::pair<SymbolInfo, void *>> questions) const;

  Result<Descriptor> readDescriptor(uint64_t kernelObject) const;
  std::string readText(DeviceAddress address) const;

  const Agent &agent;
  std::mutex mutex;
  std::map<ModuleHandle, Loaded> modules;
  std::map<FunctionHandle, Function> functions;
};

} // namespace warpstack::hsa
