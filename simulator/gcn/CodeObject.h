// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "gcn/Decoder.h"
#include "gcn/Device.h"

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

/// The 64 bytes that tell hardware how to start a kernel.
struct KernelDescriptor {
  uint32_t groupBytes;
  uint32_t privateBytes;
  uint32_t argumentBytes;
  uint32_t reserved0;
  int64_t entryOffset;
  uint8_t reserved1[20];
  uint32_t resources3;
  uint32_t resources1;
  uint32_t resources2;
  uint16_t properties;
  uint8_t reserved2[6];

  bool usesDynamicStack() const { return properties >> 11 & 1; }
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
  /// Returns null unless `address` is in the object's code.
  const Instruction *instructionAt(uint64_t address);
  /// The nearest symbol, and the offset from it.
  std::string describe(uint64_t address) const;

  std::vector<Symbol> symbols;
  /// Its executable has been destroyed, so no kernel of it may still run.
  bool unloaded = false;

private:
  void load(std::string_view file);

  AddressSpace &memory;
  Allocation *image = nullptr;
  const Decoder &decoder;
  uint64_t codeBegin = 0;
  /// One entry for each word of code, filled in when it is first reached.
  std::vector<std::unique_ptr<Instruction>> instructions;
};

} // namespace gpusim::gcn
