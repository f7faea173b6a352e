// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Code objects, executables and their symbols. The handle of a code object, or
// of its reader, is a copy of the file.
#include "hsa/Runtime.h"

namespace gpusim::hsa {

using gcn::Symbol;

namespace {

Executable &checked(Runtime &runtime, Executable *executable) {
  require(runtime.executables.contains(executable), InvalidExecutable);
  return *executable;
}

/// All are an agent's own. Without `agent`, those of every agent are listed.
std::vector<Symbol *> exportedSymbols(const Executable &executable,
                                      const Agent *agent) {
  std::vector<Symbol *> exported;
  for (const Executable::Loaded &object : executable.objects)
    for (Symbol &symbol : object.code->symbols)
      if (symbol.exported && symbol.kind != Symbol::Function &&
          (!agent || agent == object.agent))
        exported.push_back(&symbol);
  return exported;
}

template <typename Visitor>
Status visitSymbols(Executable *executable, const Agent *agent, bool isValid,
                    Visitor visit) {
  std::vector<Symbol *> symbols;
  Status status = enter([&](Runtime &runtime) {
    require(isValid);
    symbols = exportedSymbols(checked(runtime, executable), agent);
  });
  for (size_t i = 0; i < symbols.size() && status == Success; ++i)
    status = visit(symbols[i]);
  return status;
}

/// The executable, and the object in it, that a symbol belongs to.
std::pair<const Executable *, const Executable::Loaded *>
homeOf(const Runtime &runtime, const Symbol *symbol) {
  for (const Executable *executable : runtime.executables)
    for (const Executable::Loaded &object : executable->objects)
      if (const std::vector<Symbol> &symbols = object.code->symbols;
          !std::less()(symbol, symbols.data()) &&
          std::less()(symbol, symbols.data() + symbols.size()))
        return {executable, &object};
  throw Failure{InvalidArgument};
}

void describeKernel(const gcn::CodeObject &code, const Symbol &symbol,
                    int attribute, void *result) {
  std::optional<gcn::KernelDescriptor> found =
      code.descriptorAt(symbol.address);
  require(symbol.kind == Symbol::Kernel && found);
  const gcn::KernelDescriptor &descriptor = *found;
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

void Runtime::destroy(Executable *executable) {
  for (const Executable::Loaded &object : checked(*this, executable).objects)
    object.code->unloaded = true;
  completeStores();
  executables.erase(executable);
  delete executable;
}

std::shared_ptr<gcn::CodeObject> Runtime::codeAt(uint64_t address,
                                                 const Agent &agent) const {
  for (const Executable *executable : executables)
    for (const Executable::Loaded &object : executable->objects)
      if (executable->frozen && object.agent == &agent &&
          object.code->contains(address))
        return object.code;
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
  return enter([&](Runtime &runtime) { runtime.destroy(executable); });
}

GPUSIM_HSA_API Status hsa_executable_load_code_object(Executable *executable,
                                                      Agent *agent,
                                                      const std::string *file,
                                                      const char *) {
  return enter([&](Runtime &runtime) {
    require(file && !runtime.agent(agent).isHost());
    require(!checked(runtime, executable).frozen, FrozenExecutable);
    try {
      executable->objects.push_back(
          {agent, std::make_shared<gcn::CodeObject>(*file, *agent->gpu,
                                                    runtime.memory)});
    } catch (const gcn::WrongProcessor &error) {
      refuse(IncompatibleArguments, error.what());
    } catch (const std::runtime_error &error) {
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
  return enter([&](Runtime &runtime) {
    require(!std::exchange(checked(runtime, executable).frozen, true),
            FrozenExecutable);
  });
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
                                                        Agent *const *agent,
                                                        Symbol **result) {
  return enter([&](Runtime &runtime) {
    require(name && result);
    checked(runtime, executable);
    require(agent && *agent, InvalidSymbolName);
    std::vector<Symbol *> symbols = exportedSymbols(*executable, *agent);
    auto found = std::ranges::find(symbols, name, &Symbol::name);
    require(found != symbols.end(), InvalidSymbolName);
    *result = *found;
  });
}

GPUSIM_HSA_API Status hsa_executable_get_symbol(Executable *executable,
                                                const char *, const char *name,
                                                Agent *agent, int32_t,
                                                Symbol **result) {
  return hsa_executable_get_symbol_by_name(executable, name, &agent, result);
}

GPUSIM_HSA_API Status hsa_executable_iterate_symbols(
    Executable *executable, Status (*callback)(Executable *, Symbol *, void *),
    void *data) {
  return visitSymbols(executable, nullptr, callback, [&](Symbol *symbol) {
    return callback(executable, symbol, data);
  });
}

GPUSIM_HSA_API Status hsa_executable_iterate_agent_symbols(
    Executable *executable, Agent *agent,
    Status (*callback)(Executable *, Agent *, Symbol *, void *), void *data) {
  return visitSymbols(executable, agent, agent && callback,
                      [&](Symbol *symbol) {
                        return callback(executable, agent, symbol, data);
                      });
}

GPUSIM_HSA_API Status hsa_executable_symbol_get_info(const Symbol *symbol,
                                                     int attribute,
                                                     void *result) {
  return enter([&](Runtime &runtime) {
    require(result != nullptr);
    auto [executable, object] = homeOf(runtime, symbol);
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
    case 5: // Program linkage.
      return answer<uint32_t>(result, 1);
    case 17: // It is a definition.
      return answer(result, true);
    case 20:
      return answer(result, reinterpret_cast<uintptr_t>(object->agent));
    case 21: // A variable's address, or a kernel's object.
    case 22:
      return answer(result, executable->frozen ? symbol->address : 0);
    default:
      return describeKernel(*object->code, *symbol, attribute, result);
    }
  });
}

} // namespace gpusim::hsa
