// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/host/HostFile.h"

#include "llvm/ADT/STLExtras.h"

#include <cstring>

using namespace llvm;

namespace warpstack::package {

HostFile::HostFile(const Elf &elf) : elf(elf) {
  for (const ElfSection &section : elf.sections) {
    if ((section.header->sh_flags & ELF::SHF_ALLOC) && !section.bytes.empty())
      loaded.push_back(&section);
    if (section.header->sh_type == ELF::SHT_RELA)
      readRelocations(section);
  }
  sort(loaded, [&](const ElfSection *a, const ElfSection *b) {
    return addressOf(*a) < addressOf(*b);
  });
}

/// Takes every relocation for a pointer: only pointers are ever looked up.
void HostFile::readRelocations(const ElfSection &table) {
  uint64_t base = 0;
  if (elf.isRelocatable()) {
    if (table.header->sh_info >= elf.sections.size())
      return;
    const ElfSection &target = elf.sections[table.header->sh_info];
    if (!(target.header->sh_flags & ELF::SHF_WRITE))
      return;
    base = addressOf(target);
  } else if (!(table.header->sh_flags & ELF::SHF_ALLOC)) {
    return;
  }
  ArrayRef<ElfSymbol> symbols =
      elf.isRelocatable() ? elf.staticSymbols : elf.dynamicSymbols;
  for (const auto &entry : table.as<object::ELF64LE::Rela>())
    if (uint32_t index = entry.getSymbol(false); index == 0)
      relocated[base + entry.r_offset] = entry.r_addend;
    else if (index < symbols.size())
      relocated[base + entry.r_offset] =
          addressOf(symbols[index]) + entry.r_addend;
}

uint64_t HostFile::addressOf(const ElfSection &section) const {
  return elf.isRelocatable() ? section.header->sh_offset
                             : section.header->sh_addr;
}

uint64_t HostFile::addressOf(const ElfSymbol &symbol) const {
  bool relative = elf.isRelocatable() && symbol.section;
  return symbol.entry->st_value + (relative ? addressOf(*symbol.section) : 0);
}

bool HostFile::mentions(const Elf &elf, StringRef name) {
  return any_of(elf.symbols(), [&](const ElfSymbol &symbol) {
    return symbol.name.split('@').first == name;
  });
}

std::optional<uint64_t> HostFile::findSymbol(StringRef name) const {
  for (const ElfSymbol &symbol : elf.symbols())
    if (symbol.section && symbol.name == name)
      return addressOf(symbol);
  return std::nullopt;
}

StringRef HostFile::bytesAt(uint64_t address) const {
  auto after = partition_point(loaded, [&](const ElfSection *section) {
    return addressOf(*section) <= address;
  });
  if (after == loaded.begin())
    return {};
  const ElfSection &section = **std::prev(after);
  return section.bytes.substr(address - addressOf(section));
}

StringRef HostFile::stringAt(uint64_t address) const {
  return bytesAt(address).split('\0').first;
}

uint64_t HostFile::numberAt(uint64_t address, unsigned bytes) const {
  uint64_t number = 0;
  if (StringRef place = bytesAt(address); place.size() >= bytes)
    std::memcpy(&number, place.data(), bytes);
  return number;
}

uint64_t HostFile::pointerAt(uint64_t address) const {
  auto found = relocated.find(address);
  return found != relocated.end() ? found->second : numberAt(address, 8);
}

void HostFile::forEachPointer(
    function_ref<void(uint64_t, uint64_t)> action) const {
  for (const ElfSection *section : loaded) {
    if (!(section->header->sh_flags & ELF::SHF_WRITE))
      continue;
    uint64_t start = addressOf(*section);
    for (uint64_t offset = -start % 8; offset + 8 <= section->bytes.size();
         offset += 8)
      if (uint64_t value = pointerAt(start + offset))
        action(start + offset, value);
  }
}

} // namespace warpstack::package
