// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A host program, library or object, seen as the memory that it would fill.
#pragma once

#include "tools/warpstack/package/image/Elf.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <unordered_map>

namespace warpstack::package {

/// An object has no addresses yet, so its file offsets stand in for them.
/// Reading outside the file gives zero or nothing.
class HostFile {
public:
  explicit HostFile(const Elf &elf);

  uint64_t addressOf(const ElfSection &section) const;
  uint64_t addressOf(const ElfSymbol &symbol) const;
  /// Whether the file defines or imports the name, with any symbol version.
  static bool mentions(const Elf &elf, llvm::StringRef name);
  std::optional<uint64_t> findSymbol(llvm::StringRef name) const;

  /// From the address to the end of its section.
  llvm::StringRef bytesAt(uint64_t address) const;
  llvm::StringRef stringAt(uint64_t address) const;
  uint64_t numberAt(uint64_t address, unsigned bytes) const;
  /// With relocations applied.
  uint64_t pointerAt(uint64_t address) const;

  /// Calls `action` on the address and value of each word in a writable section
  /// that is not zero. Tables of pointers are there even when they are
  /// constant, and finding them so works on a stripped file.
  void
  forEachPointer(llvm::function_ref<void(uint64_t, uint64_t)> action) const;

  const Elf &elf;

private:
  void readRelocations(const ElfSection &table);

  /// Those with bytes in memory, by address.
  std::vector<const ElfSection *> loaded;
  std::unordered_map<uint64_t, uint64_t> relocated;
};

} // namespace warpstack::package
