// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/hsa/Modules.h"

#include "entry-abi/LaunchBlock.h"
#include "runtime-stubs/host/FaultMessage.h"

#include <cstring>
#include <elf.h>
#include <set>

namespace warpstack::hsa {
namespace {

constexpr int RoundToNearest = 2;
/// The ELF header's ABI version is the code object's, less this.
constexpr unsigned FirstCodeObjectVersion = 2;

// Bits of a kernel's descriptor.
constexpr uint32_t HasNarrowWaves = 1U << 10;
constexpr uint32_t UsesDynamicStack = 1U << 11;
constexpr uint32_t PairsComputeUnits = 1U << 29;

bool hasSymbolTable(std::span<const std::byte> image,
                    const Elf64_Ehdr &header) {
  for (size_t index = 0; index < header.e_shnum; ++index) {
    Elf64_Shdr section;
    std::memcpy(&section, &image[header.e_shoff + index * sizeof section],
                sizeof section);
    if (section.sh_type == SHT_SYMTAB)
      return true;
  }
  return false;
}

/// The HSA runtime believes a file's header, and reads past the end of a file
/// that was cut short. It pays no heed to the dynamic symbol table.
Status checkImage(std::span<const std::byte> image) {
  Elf64_Ehdr header = {};
  std::memcpy(&header, image.data(), std::min(image.size(), sizeof header));
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
      header.e_machine != EM_AMDGPU)
    return Failure{FailureKind::Incompatible,
                   "the image is not a code object for an AMD GPU"};
  if (header.e_type != ET_DYN)
    return Failure{FailureKind::Incompatible,
                   "the code object is not linked; use ld.lld -shared"};
  if (image.size() < sizeof header || header.e_shoff > image.size() ||
      header.e_shnum * sizeof(Elf64_Shdr) > image.size() - header.e_shoff)
    return Failure{FailureKind::InvalidArgument,
                   "the code object is cut short"};
  if (!hasSymbolTable(image, header))
    return Failure{FailureKind::Incompatible,
                   "the code object is stripped, and the HSA runtime needs its "
                   "symbol table"};
  return {};
}

Executable executableOf(ModuleHandle module) {
  return static_cast<Executable>(reinterpret_cast<uint64_t>(module));
}

} // namespace

Status Modules::prepare(Loaded &loaded) const {
  const Driver &hsa = agent.hsa;
  WARPSTACK_TRY(hsa.check(
      hsa.readerCreate(loaded.file.data(), loaded.file.size(), &loaded.reader),
      "hsa_code_object_reader_create_from_memory"));
  WARPSTACK_TRY(hsa.check(hsa.executableCreate(agent.profile, RoundToNearest,
                                               nullptr, &loaded.executable),
                          "hsa_executable_create_alt"));
  WARPSTACK_TRY(hsa.check(hsa.executableLoad(loaded.executable, agent.handle,
                                             loaded.reader, nullptr, nullptr),
                          "hsa_executable_load_agent_code_object"));
  return hsa.check(hsa.executableFreeze(loaded.executable, nullptr),
                   "hsa_executable_freeze");
}

void Modules::destroy(const Loaded &loaded) const {
  if (loaded.executable != Executable{})
    agent.hsa.executableDestroy(loaded.executable);
  if (loaded.reader != Reader{})
    agent.hsa.readerDestroy(loaded.reader);
}

Result<ModuleHandle> Modules::load(std::span<const std::byte> image) {
  WARPSTACK_TRY(checkImage(image));
  Loaded loaded = {{image.begin(), image.end()}};
  if (Status prepared = prepare(loaded); !prepared) {
    destroy(loaded);
    return prepared.error();
  }
  ModuleHandle module = moduleOf(loaded.executable);
  std::lock_guard lock(mutex);
  modules[module] = std::move(loaded);
  return module;
}

void Modules::unload(ModuleHandle module) {
  std::lock_guard lock(mutex);
  std::erase_if(functions, [&](const auto &entry) {
    return entry.second.module == module;
  });
  if (auto loaded = modules.extract(module))
    destroy(loaded.mapped());
}

Result<Symbol> Modules::findSymbol(ModuleHandle module,
                                   const std::string &name) const {
  Symbol symbol = {};
  WARPSTACK_TRY(
      agent.hsa.check(agent.hsa.findSymbol(executableOf(module), name.c_str(),
                                           &agent.handle, &symbol),
                      "hsa_executable_get_symbol_by_name"));
  return symbol;
}

Status Modules::ask(
    Symbol symbol,
    std::initializer_list<std::pair<SymbolInfo, void *>> questions) const {
  for (auto [what, value] : questions)
    WARPSTACK_TRY(agent.hsa.check(agent.hsa.symbolInfo(symbol, what, value),
                                  "hsa_executable_symbol_get_info"));
  return {};
}

Result<Modules::Descriptor>
Modules::readDescriptor(uint64_t kernelObject) const {
  constexpr uint64_t Offset = 48;
  Descriptor descriptor = {};
  WARPSTACK_TRY(agent.hsa.check(
      agent.hsa.copy(&descriptor,
                     reinterpret_cast<void *>(kernelObject + Offset),
                     sizeof descriptor),
      "hsa_memory_copy"));
  return descriptor;
}

Result<FunctionHandle> Modules::findFunction(ModuleHandle module,
                                             const std::string &name) {
  Result<Symbol> symbol = findSymbol(module, name + KernelSuffix);
  WARPSTACK_TRY(symbol);
  KernelCode code;
  uint32_t groupBytes = 0;
  WARPSTACK_TRY(
      ask(*symbol, {{SymbolInfo::KernelObject, &code.object},
                    {SymbolInfo::KernelArgumentBytes, &code.argumentBytes},
                    {SymbolInfo::KernelGroupBytes, &groupBytes},
                    {SymbolInfo::KernelPrivateBytes, &code.privateBytes}}));

  std::lock_guard lock(mutex);
  if (auto loaded = modules.find(module); loaded != modules.end()) {
    code.groupBytes = groupBytes;
    code.codeObjectVersion =
        std::to_integer<unsigned>(loaded->second.file[EI_ABIVERSION]) +
        FirstCodeObjectVersion;
  }
  functions[functionOf(code.object)] = {module, code};
  return functionOf(code.object);
}

Result<std::optional<DeviceRange>>
Modules::findVariable(ModuleHandle module, const std::string &name) {
  Result<Symbol> symbol = findSymbol(module, name);
  if (!symbol && symbol.error().driverCode == ErrorInvalidSymbolName)
    return std::optional<DeviceRange>();
  WARPSTACK_TRY(symbol);
  DeviceAddress address = 0;
  uint32_t bytes = 0;
  WARPSTACK_TRY(ask(*symbol, {{SymbolInfo::VariableAddress, &address},
                              {SymbolInfo::VariableSize, &bytes}}));
  return std::optional(DeviceRange{address, bytes});
}

Result<KernelCode> Modules::codeOf(FunctionHandle function,
                                   uint32_t stackBytes) {
  std::lock_guard lock(mutex);
  auto known = functions.find(function);
  if (known == functions.end())
    return Failure{FailureKind::NotFound, "it is not loaded on this device"};
  KernelCode code = known->second.code;
  std::optional<Descriptor> &descriptor = known->second.descriptor;
  if (!descriptor) {
    Result<Descriptor> read = readDescriptor(code.object);
    WARPSTACK_TRY(read);
    descriptor = *read;
  }
  // Before release 5.3 the HSA runtime says of no kernel that it has this.
  if (descriptor->properties & UsesDynamicStack)
    code.privateBytes += stackBytes;
  code.lanes = descriptor->properties & HasNarrowWaves ? 32 : 64;
  code.computeUnits = descriptor->resources[0] & PairsComputeUnits ? 2 : 1;
  return code;
}

/// A byte at a time, since the text may end where the image does.
std::string Modules::readText(DeviceAddress address) const {
  std::string text;
  for (char letter = 0; address && text.size() < abi::FaultSiteBytes;
       ++address) {
    if (agent.hsa.copy(&letter, reinterpret_cast<void *>(address), 1) ||
        !letter)
      break;
    text += letter;
  }
  return text;
}

std::optional<Failure> Modules::findLastWords() {
  std::lock_guard lock(mutex);
  std::set<ModuleHandle> all;
  for (const auto &[handle, function] : functions)
    all.insert(function.module);
  for (ModuleHandle module : all) {
    auto variable = findVariable(module, abi::LastWordsSymbol);
    abi::LastWords words = {};
    if (variable && *variable && (*variable)->bytes >= sizeof words &&
        agent.hsa.copy(&words, reinterpret_cast<void *>((*variable)->address),
                       sizeof words) == Success &&
        words.message)
      return Failure{FailureKind::Incompatible,
                     "in function " + describeSite(readText(words.site)) +
                         ": " + readText(words.message)};
  }
  return std::nullopt;
}

} // namespace warpstack::hsa
