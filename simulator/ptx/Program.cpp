// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Program.h"

#include "core/Text.h"
#include "ptx/Calls.h"
#include "ptx/SystemCalls.h"
#include "ptx/Windows.h"

#include <algorithm>
#include <unordered_set>

namespace gpusim::ptx {
namespace {

constexpr uint64_t functionSpacing = 16;

bool isDynamicShared(const Variable &variable) {
  return variable.space == Space::Shared && variable.unsized;
}

bool isResolved(const Symbol &symbol) {
  if (symbol.defined || symbol.linkage == Linkage::Weak)
    return true;
  return symbol.isFunction
             ? static_cast<const Function &>(symbol).systemCall != nullptr
             : isDynamicShared(static_cast<const Variable &>(symbol));
}

bool isInMemory(const Variable &variable) {
  return variable.defined && variable.space != Space::Shared;
}

/// ptxas aligns a parameter's address in the constant bank, not its offset.
/// `recorded` has the offsets that a cubin gives.
void layOutParameters(Function &kernel, unsigned architecture,
                      const std::map<unsigned, uint64_t> &recorded) {
  uint64_t first = architecture < 90    ? 0x160
                   : architecture < 100 ? 0x210
                                        : 0x380;
  uint64_t end = 0;
  for (const Declaration &parameter : kernel.parameters) {
    auto known = recorded.find(kernel.offsets.size());
    kernel.offsets.push_back(known != recorded.end()
                                 ? known->second
                                 : alignUp(first + end, parameter.alignment) -
                                       first);
    end = kernel.offsets.back() + parameter.size();
    kernel.parameterSkew =
        std::max(kernel.parameterSkew, first % parameter.alignment);
  }
  kernel.offsets.push_back(end);
}

void initialize(const Variable &variable, Bytes bytes) {
  bytes.fill(0, 1, variable.size);
  if (!variable.initializer.empty())
    bytes.copyFrom(Bytes::ofHost(variable.initializer.data()),
                   variable.initializer.size());
  for (const Variable::Relocation &relocation : variable.relocations) {
    uint64_t address = relocation.target->address + relocation.addend;
    Bytes{bytes.data + relocation.offset, bytes.key}.fill(
        address >> relocation.shift, relocation.size, 1);
  }
}

} // namespace

Program::Program(const Image &image, unsigned architecture) {
  parse(image, architecture);
  collectDefinitions();
  for (Unit &unit : units)
    bindNames(unit);
  for (Unit &unit : units)
    findReferences(unit, !image.linked);
  layOutSharedMemory();
  findKnownStacks();
}

void Program::findKnownStacks() {
  std::optional<CallGraph> graph;
  for (Unit &unit : units) {
    for (Function &function : unit.functions) {
      if (!function.isKernel || !function.defined || function.hasKnownStack)
        continue;
      if (!graph)
        graph.emplace(units);
      function.hasKnownStack = !graph->reachesCycle(function);
    }
  }
}

void Program::parse(const Image &image, unsigned architecture) {
  for (const Image::Text &text : image.texts) {
    try {
      units.emplace_back(text.ptx);
    } catch (const SyntaxError &error) {
      throw ImageError(ImageError::InvalidPtx,
                       concat("invalid PTX: ", error.what()));
    }
    Unit &unit = units.back();
    unit.isAssembled = text.assembled;
    unit.debugLines = text.debugLines;
    if (unit.target > architecture ||
        (unit.targetIsExact && unit.target != architecture))
      throw ImageError(ImageError::InvalidPtx,
                       concat("PTX for sm_", unit.target,
                              " does not run on sm_", architecture));
    for (Function &function : unit.functions) {
      // One that is not listed was inlined, and counts in its caller's frame.
      auto found = image.functions.find(function.name);
      FunctionInfo info = found == image.functions.end() || !text.assembled
                              ? FunctionInfo()
                              : found->second;
      if (text.assembled)
        function.frameBytes = info.frameBytes;
      function.registers = info.registers;
      function.hasKnownStack = info.hasKnownStack;
      if (function.isKernel)
        layOutParameters(function, architecture, info.parameterOffsets);
    }
  }
}

void Program::collectDefinitions() {
  auto offer = [&](std::string_view name, Linkage linkage, Symbol &symbol) {
    if (!symbol.defined || linkage == Linkage::Internal)
      return;
    Symbol *&chosen = exported[name];
    if (chosen && linkage == Linkage::Weak)
      return;
    if (chosen && chosen->linkage != Linkage::Weak)
      throw ImageError(ImageError::Unlinkable,
                       concat("multiple definitions of '", name, "'"));
    chosen = &symbol;
  };
  for (Unit &unit : units) {
    for (auto [name, symbol] : unit.names)
      offer(name, symbol->linkage, *symbol);
    for (auto [alias, target] : unit.aliases) {
      if (!unit.find(alias) || !unit.find(target) ||
          !unit.find(target)->defined)
        throw ImageError(ImageError::InvalidPtx,
                         concat("the alias '", alias, "' has no target"));
      Symbol *aliasee = unit.names[target];
      offer(alias, std::exchange(unit.names[alias], aliasee)->linkage,
            *aliasee);
    }
  }
}

void Program::bindNames(Unit &unit) {
  for (auto &[name, symbol] : unit.names) {
    auto found = exported.find(name);
    if (symbol->linkage != Linkage::Internal && found != exported.end()) {
      if (found->second->isFunction != symbol->isFunction)
        throw ImageError(
            ImageError::Unlinkable,
            concat("'", name, "' is both a function and a variable"));
      symbol = found->second;
    } else if (!symbol->defined && symbol->isFunction) {
      static_cast<Function *>(symbol)->systemCall = findSystemCall(name);
    }
  }
}

void Program::findReferences(Unit &unit, bool mustResolve) {
  auto refer = [&](Symbol &user, const Symbol &used) {
    if (mustResolve && !isResolved(used))
      throw ImageError(ImageError::Unlinkable,
                       concat("undefined reference to '", used.name, "' in '",
                              user.name, "'"));
    user.references.push_back(&used);
  };
  for (Function &function : unit.functions) {
    function.references.assign(function.statics.begin(),
                               function.statics.end());
    for (const Token &token : function.body)
      if (token.kind == Token::Word && token.text[0] != '%')
        if (const Symbol *used = unit.find(token.text))
          refer(function, *used);
  }
  for (Variable &variable : unit.variables) {
    for (Variable::Relocation &relocation : variable.relocations) {
      relocation.target = unit.find(relocation.name);
      if (!relocation.target)
        throw ImageError(ImageError::InvalidPtx,
                         concat("'", relocation.name, "' is not declared"));
      refer(variable, *relocation.target);
    }
  }
}

void Program::layOutSharedMemory() {
  uint64_t dynamicAlignment = 16;
  for (Unit &unit : units) {
    for (Variable &variable : unit.variables) {
      if (isDynamicShared(variable)) {
        dynamicAlignment = std::max(dynamicAlignment, variable.alignment);
      } else if (variable.space == Space::Shared && variable.defined) {
        variable.address = alignUp(sharedEnd, variable.alignment);
        sharedEnd = variable.address + variable.size;
      }
    }
  }
  sharedEnd = alignUp(sharedEnd, dynamicAlignment);
  for (Unit &unit : units)
    for (Variable &variable : unit.variables)
      if (isDynamicShared(variable))
        variable.address = sharedEnd;
}

void Program::load(AddressSpace &memory, Owner owner, unsigned serial) {
  firstFunctionAddress = codeWindows.base(serial);
  for (Unit &unit : units) {
    for (Function &function : unit.functions) {
      if (!function.defined && !function.systemCall)
        continue;
      function.address =
          firstFunctionAddress + functions.size() * functionSpacing;
      functions.push_back(&function);
    }
    for (Variable &variable : unit.variables) {
      if (!isInMemory(variable))
        continue;
      MemoryKind kind = variable.managed                 ? MemoryKind::Managed
                        : variable.space == Space::Const ? MemoryKind::Constant
                                                         : MemoryKind::Variable;
      variable.address =
          memory
              .allocate(kind, owner, std::max<uint64_t>(variable.size, 1),
                        variable.alignment)
              .base;
      allocations.push_back(variable.address);
    }
  }
  for (const Unit &unit : units)
    for (const Variable &variable : unit.variables)
      if (isInMemory(variable))
        initialize(variable, memory.find(variable.address)->bytes);
}

void Program::unload(AddressSpace &memory) {
  for (uint64_t base : std::exchange(allocations, {}))
    memory.release(base);
}

const Symbol *Program::findDefinition(std::string_view name) const {
  if (auto found = exported.find(name); found != exported.end())
    return found->second;
  for (const Unit &unit : units)
    if (const Symbol *symbol = unit.find(name); symbol && symbol->defined)
      return symbol;
  return nullptr;
}

const Function *Program::findFunction(std::string_view name) const {
  const Symbol *symbol = findDefinition(name);
  if (!symbol || !symbol->isFunction)
    return nullptr;
  const auto *function = static_cast<const Function *>(symbol);
  return function->isKernel || exported.contains(name) ? function : nullptr;
}

const Variable *Program::findVariable(std::string_view name) const {
  const Symbol *symbol = findDefinition(name);
  if (!symbol || symbol->isFunction)
    return nullptr;
  const auto *variable = static_cast<const Variable *>(symbol);
  return isInMemory(*variable) ? variable : nullptr;
}

const Function *Program::functionAt(uint64_t address) const {
  uint64_t index = (address - firstFunctionAddress) / functionSpacing;
  if (index >= functions.size() || functions[index]->address != address)
    return nullptr;
  return functions[index];
}

uint64_t Program::staticSharedBytes(const Function &kernel) {
  uint64_t bytes = 0;
  std::unordered_set<const Symbol *> seen{&kernel};
  for (std::vector<const Symbol *> work{&kernel}; !work.empty();) {
    const Symbol *symbol = work.back();
    work.pop_back();
    if (!symbol->isFunction) {
      const auto *variable = static_cast<const Variable *>(symbol);
      if (variable->space == Space::Shared)
        bytes += variable->size;
    }
    for (const Symbol *used : symbol->references)
      if (seen.insert(used).second)
        work.push_back(used);
  }
  return bytes;
}

} // namespace gpusim::ptx
