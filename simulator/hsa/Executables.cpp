// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Code objects, executables and their symbols. The handle of a code object, or
// of its reader, is a copy of the file.
#include "hsa/Runtime.h"

namespace gpusim::hsa {

using gcn::Symbol;

namespace {

Executable &checked(Runtime &runtime, Executable *executable) {
  require(runtime.executables.contains(executable));
  return *executable;
}

std::vector<Symbol *> exportedSymbols(const Executable &executable) {
  std::vector<Symbol *> exported;
  for (const auto &object : executable.objects)
    for (Symbol &symbol : object->symbols)
      if (symbol.exported && symbol.kind != Symbol::Function)
        exported.push_back(&symbol);
  return exported;
}

void describeKernel(Runtime &runtime, const Symbol &symbol, int attribute,
                    void *result) {
  gcn::KernelDescriptor descriptor{};
  const Allocation *image = runtime.memory.find(symbol.address);
  require(symbol.kind == Symbol::Kernel && image &&
          image->contains(symbol.address, sizeof descriptor));
  Bytes::ofHost(&descriptor)
      .copyFrom(image->at(symbol.address), sizeof descriptor);
  switch (attribute) {
  case 11:
    return answer(result, descriptor.argumentBytes);
  case 12: // The arguments' alignment.
    return answer<uint32_t>(result, 16);
  case 13:
    return answer(result, descriptor.groupBytes);
  case 14:
    return answer(result, descriptor.privateBytes);
  case 15:
    return answer(result, descriptor.usesDynamicStack());
  default:
    throw Failure{InvalidArgument};
  }
}

} // namespace

std::shared_ptr<gcn::CodeObject> Runtime::codeAt(uint64_t address) const {
  for (const Executable *executable : executables)
    for (const auto &object : executable->objects)
      if (object->contains(address))
        return object;
  return nullptr;
}

GPUSIM_HSA_API Status hsa_code_object_reader_create_from_memory(
    const char *file, size_t size, std::string **copy) {
  return enter([&](Runtime &) {
    require(file && copy && size != 0);
    *copy = new std::string(file, size);
  });
}

GPUSIM_HSA_API Status hsa_code_object_deserialize(const char *file, size_t size,
                                                  const char *,
                                                  std::string **copy) {
  return hsa_code_object_reader_create_from_memory(file, size, copy);
}

GPUSIM_HSA_API Status hsa_code_object_destroy(std::string *copy) {
  return enter([&](Runtime &) { delete copy; });
}

GPUSIM_HSA_API Status hsa_code_object_reader_destroy(std::string *copy) {
  return hsa_code_object_destroy(copy);
}

GPUSIM_HSA_API Status hsa_executable_create_alt(int, int, const char *,
                                                Executable **executable) {
  return enter([&](Runtime &runtime) {
    require(executable != nullptr);
    *executable = *runtime.executables.insert(new Executable).first;
  });
}

GPUSIM_HSA_API Status hsa_executable_create(int profile, int,
                                            const char *options,
                                            Executable **executable) {
  return hsa_executable_create_alt(profile, 0, options, executable);
}

GPUSIM_HSA_API Status hsa_executable_destroy(Executable *executable) {
  return enter([&](Runtime &runtime) {
    require(runtime.executables.erase(executable) != 0);
    delete executable;
  });
}

GPUSIM_HSA_API Status hsa_executable_load_code_object(Executable *executable,
                                                      Agent *agent,
                                                      const std::string *file,
                                                      const char *) {
  return enter([&](Runtime &runtime) {
    require(file && !runtime.agent(agent).isHost());
    try {
      checked(runtime, executable)
          .objects.push_back(std::make_shared<gcn::CodeObject>(
              *file, agent->processor, runtime.memory, agent->owner()));
    } catch (const gcn::LoadError &error) {
      refuse(InvalidCodeObject, error.what());
    }
    ++runtime.counters.modulesLoaded;
  });
}

GPUSIM_HSA_API Status hsa_executable_load_agent_code_object(
    Executable *executable, Agent *agent, const std::string *file,
    const char *options, void *) {
  return hsa_executable_load_code_object(executable, agent, file, options);
}

/// Loading resolves every symbol at once, so there is none left to define.
GPUSIM_HSA_API Status hsa_executable_global_variable_define(Executable *,
                                                            const char *,
                                                            void *) {
  return UnknownError;
}

GPUSIM_HSA_API Status hsa_executable_freeze(Executable *executable,
                                            const char *) {
  return enter([&](Runtime &runtime) { checked(runtime, executable); });
}

GPUSIM_HSA_API Status hsa_executable_validate(Executable *executable,
                                              uint32_t *problems) {
  return enter([&](Runtime &runtime) {
    checked(runtime, executable);
    answer<uint32_t>(problems, 0);
  });
}

GPUSIM_HSA_API Status hsa_executable_get_symbol_by_name(Executable *executable,
                                                        const char *name,
                                                        Agent *const *,
                                                        Symbol **result) {
  return enter([&](Runtime &runtime) {
    require(name && result);
    std::vector<Symbol *> symbols =
        exportedSymbols(checked(runtime, executable));
    auto found = std::ranges::find(symbols, name, &Symbol::name);
    require(found != symbols.end(), InvalidSymbolName);
    *result = *found;
  });
}

GPUSIM_HSA_API Status hsa_executable_get_symbol(Executable *executable,
                                                const char *, const char *name,
                                                Agent *, int32_t,
                                                Symbol **result) {
  return hsa_executable_get_symbol_by_name(executable, name, nullptr, result);
}

GPUSIM_HSA_API Status hsa_executable_iterate_symbols(
    Executable *executable, Status (*callback)(Executable *, Symbol *, void *),
    void *data) {
  std::vector<Symbol *> symbols;
  Status status = enter([&](Runtime &runtime) {
    require(callback != nullptr);
    symbols = exportedSymbols(checked(runtime, executable));
  });
  for (size_t i = 0; i < symbols.size() && status == Success; ++i)
    status = callback(executable, symbols[i], data);
  return status;
}

GPUSIM_HSA_API Status hsa_executable_symbol_get_info(const Symbol *symbol,
                                                     int attribute,
                                                     void *result) {
  return enter([&](Runtime &runtime) {
    require(symbol && result);
    switch (attribute) {
    case 0:
      return answer<uint32_t>(result, symbol->kind);
    case 1:
      return answer<uint32_t>(result, symbol->name.size());
    case 2:
      symbol->name.copy(static_cast<char *>(result), symbol->name.size());
      return;
    case 9:
      return answer<uint32_t>(result, symbol->size);
    case 21: // A variable's address, or a kernel's object.
    case 22:
      return answer(result, symbol->address);
    default:
      return describeKernel(runtime, *symbol, attribute, result);
    }
  });
}

} // namespace gpusim::hsa
