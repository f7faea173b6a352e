// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "core/Symbolizer.h"
#include "gcn/Code.h"
#include "gcn/Device.h"
#include "gcn/KernelDescriptor.h"

#include <optional>
#include <stdexcept>

namespace gpusim::gcn {

class LoadError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

class WrongProcessor : public LoadError {
public:
  using LoadError::LoadError;
};

struct Symbol {
  enum Kind { Variable, Kernel, Function };

  std::string name;
  Kind kind;
  uint64_t address;
  uint64_t size;
  bool exported;
};

/// An ELF shared object, loaded into device memory.
class CodeObject {
public:
  /// Throws LoadError.
  CodeObject(std::string_view file, const Device &device, AddressSpace &memory);
  CodeObject(const CodeObject &) = delete;
  ~CodeObject() { memory.release(image->base); }

  bool contains(uint64_t address) const { return image->contains(address, 1); }
  std::optional<KernelDescriptor> descriptorAt(uint64_t address) const;
  /// The processor must have waves of that size.
  Code &codeFor(unsigned lanes) { return *code[lanes == 32]; }
  bool isReadOnly(uint64_t address) const {
    return address - image->base < readOnlyBytes;
  }
  /// Its mangled name, or else the address.
  std::string functionAt(uint64_t address) const;
  /// The function, the offset in it and the place in the source, if known.
  std::string describe(uint64_t address) const;
  /// The file and line, or nothing without debug information.
  std::string findSourcePlace(uint64_t address) const;

  std::vector<Symbol> symbols;
  /// Its executable has been destroyed, so no kernel of it may still run.
  bool unloaded = false;

private:
  void load(std::string_view file, const Processor &processor);
  const Symbol *symbolOfCode(uint64_t address) const;

  AddressSpace &memory;
  Allocation *image = nullptr;
  /// The segments before the first writable one hold constants and code.
  uint64_t readOnlyBytes = 0;
  std::array<std::optional<Code>, 2> code;
  /// These are set if the file has line tables.
  const Symbolizer *symbolizer = nullptr;
  std::string debugFile;
};

} // namespace gpusim::gcn
