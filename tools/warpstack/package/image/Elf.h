// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The sections and symbols of an ELF file, checked once when it is opened.
#pragma once

#include "tools/warpstack/package/image/Readers.h"

#include "llvm/Object/ELFTypes.h"

namespace warpstack::package {

struct ElfSection {
  llvm::StringRef name;
  const llvm::object::ELF64LE::Shdr *header;
  /// Empty if the section takes no room in the file.
  llvm::StringRef bytes;

  /// The section as an array, without a last element that is incomplete.
  template <typename T>
  llvm::ArrayRef<T> as() const {
    return {reinterpret_cast<const T *>(bytes.data()),
            bytes.size() / sizeof(T)};
  }
};

struct ElfSymbol {
  llvm::StringRef name;
  const llvm::object::ELF64LE::Sym *entry;
  /// Null unless the file defines the symbol in a section.
  const ElfSection *section;
};

class Elf {
public:
  static llvm::Expected<Elf> open(llvm::StringRef bytes);

  Elf(Elf &&) = default;

  const ElfSection *findSection(llvm::StringRef name) const;
  bool isRelocatable() const { return header->e_type == llvm::ELF::ET_REL; }
  /// The full table, or the dynamic one of a stripped file.
  llvm::ArrayRef<ElfSymbol> symbols() const {
    return staticSymbols.empty() ? dynamicSymbols : staticSymbols;
  }
  /// Adds the tags and symbol tables to `reading`.
  void collectAbiVariables(ImageReading &reading) const;

  const llvm::object::ELF64LE::Ehdr *header = nullptr;
  std::vector<ElfSection> sections;
  std::vector<ElfSymbol> staticSymbols;
  std::vector<ElfSymbol> dynamicSymbols;

private:
  Elf() = default;
};

} // namespace warpstack::package
