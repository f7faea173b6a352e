// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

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
  /// The nearest symbol, and the offset from it.
  std::string describe(uint64_t address) const;

  std::vector<Symbol> symbols;
  /// Its executable has been destroyed, so no kernel of it may still run.
  bool unloaded = false;

private:
  void load(std::string_view file, const Processor &processor);

  AddressSpace &memory;
  Allocation *image = nullptr;
  /// The segments before the first writable one hold constants and code.
  uint64_t readOnlyBytes = 0;
  std::array<std::optional<Code>, 2> code;
};

} // namespace gpusim::gcn
