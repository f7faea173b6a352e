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
  /// Rounding, subnormals, clamping and IEEE mode, as the MODE register has
  /// them.
  uint32_t initialMode() const {
    return (resources1 >> 12 & 0xff) | (resources1 >> 21 & 1) << 8 |
           (resources1 >> 23 & 1) << 9;
  }
  /// What hardware sets aside for each wave.
  RegisterCounts registers(const Processor &processor) const;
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
  const Instruction *instructionAt(uint64_t address) {
    // An address that is not a multiple of four gives a huge index.
    uint64_t index = std::rotr(address - codeBegin, 2);
    if (index >= instructions.size()) [[unlikely]]
      return nullptr;
    return instructions[index] ? instructions[index].get() : decode(index);
  }
  bool isReadOnly(uint64_t address) const {
    return address - image->base < readOnlyBytes;
  }
  /// The nearest symbol, and the offset from it.
  std::string describe(uint64_t address) const;

  std::vector<Symbol> symbols;
  /// Its executable has been destroyed, so no kernel of it may still run.
  bool unloaded = false;

private:
  void load(std::string_view file);
  std::vector<const Instruction *> predecessors(uint64_t index) const;
  const Instruction *decode(uint64_t index);

  AddressSpace &memory;
  Allocation *image = nullptr;
  const Decoder &decoder;
  uint64_t codeBegin = 0;
  /// The segments before the first writable one hold constants and code.
  uint64_t readOnlyBytes = 0;
  /// One entry for each word of code, filled in when it is first reached.
  std::vector<std::unique_ptr<Instruction>> instructions;
};

} // namespace gpusim::gcn
