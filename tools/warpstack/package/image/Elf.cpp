// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/image/Elf.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"

using namespace llvm;
using namespace llvm::object;

namespace warpstack::package {
namespace {

/// Cubins have section types of their own for memory with no initial bytes.
bool takesNoRoom(const ELF64LEFile &file, const ELF64LE::Shdr &header,
                 StringRef name) {
  return header.sh_type == ELF::SHT_NOBITS || header.sh_type == ELF::SHT_NULL ||
         (file.getHeader().e_machine == ELF::EM_CUDA &&
          (name.ends_with(".nv.global") || name.contains(".nv.shared") ||
           name.contains(".nv.local") || name.ends_with("_debug.shared")));
}

Error readSections(const ELF64LEFile &file, Elf &elf) {
  auto headers = file.sections();
  if (!headers)
    return headers.takeError();
  Expected<StringRef> names = file.getSectionStringTable(*headers);
  if (!names)
    return names.takeError();
  elf.sections.reserve(headers->size());
  for (const ELF64LE::Shdr &header : *headers) {
    Expected<StringRef> name = file.getSectionName(header, *names);
    if (!name)
      return name.takeError();
    ArrayRef<uint8_t> bytes;
    if (!takesNoRoom(file, header, *name))
      if (Error error = file.getSectionContents(header).moveInto(bytes))
        return error;
    elf.sections.push_back({*name, &header, toStringRef(bytes)});
  }
  return Error::success();
}

Error readSymbols(const ELF64LEFile &file, const ElfSection &table,
                  ArrayRef<ElfSection> sections,
                  std::vector<ElfSymbol> &symbols) {
  auto entries = file.symbols(table.header);
  if (!entries)
    return entries.takeError();
  Expected<StringRef> names = file.getStringTableForSymtab(*table.header);
  if (!names)
    return names.takeError();
  ArrayRef<ELF64LE::Word> largeIndices;
  for (const ElfSection &section : sections)
    if (section.header->sh_type == ELF::SHT_SYMTAB_SHNDX &&
        section.header->sh_link == &table - sections.data())
      largeIndices = section.as<ELF64LE::Word>();

  symbols.reserve(entries->size());
  for (const ELF64LE::Sym &entry : *entries) {
    Expected<StringRef> name = entry.getName(*names);
    if (!name)
      return name.takeError();
    Expected<uint32_t> index =
        file.getSectionIndex(entry, *entries, largeIndices);
    if (!index)
      return index.takeError();
    bool defined = *index != 0 && *index < sections.size();
    symbols.push_back({*name, &entry, defined ? &sections[*index] : nullptr});
  }
  return Error::success();
}

Error readTables(StringRef bytes, Elf &elf) {
  Expected<ELF64LEFile> file = ELF64LEFile::create(bytes);
  if (!file)
    return file.takeError();
  elf.header = &file->getHeader();
  // In a cubin these come last, so they show that it is whole.
  if (Error error = file->program_headers().takeError())
    return error;
  if (Error error = readSections(*file, elf))
    return error;
  for (const ElfSection &section : elf.sections) {
    uint32_t type = section.header->sh_type;
    auto &symbols =
        type == ELF::SHT_SYMTAB ? elf.staticSymbols : elf.dynamicSymbols;
    if ((type == ELF::SHT_SYMTAB || type == ELF::SHT_DYNSYM) && symbols.empty())
      if (Error error = readSymbols(*file, section, elf.sections, symbols))
        return error;
  }
  return Error::success();
}

} // namespace

Expected<Elf> Elf::open(StringRef bytes) {
  if (bytes.size() >= ELF::EI_NIDENT &&
      (bytes[ELF::EI_CLASS] != ELF::ELFCLASS64 ||
       bytes[ELF::EI_DATA] != ELF::ELFDATA2LSB))
    return createStringError("only 64-bit little-endian ELF is supported");
  Elf elf;
  if (Error error = readTables(bytes, elf))
    return within("the ELF file is truncated or corrupt", std::move(error));
  return elf;
}

const ElfSection *Elf::findSection(StringRef name) const {
  auto found = find_if(sections, [&](const ElfSection &section) {
    return section.name == name;
  });
  return found == sections.end() ? nullptr : &*found;
}

void Elf::collectAbiVariables(ImageReading &reading) const {
  for (const ElfSymbol &symbol : symbols()) {
    if (!symbol.section || !isAbiVariable(symbol.name))
      continue;
    uint64_t offset = symbol.entry->st_value - symbol.section->header->sh_addr;
    reading.variables.emplace_back(
        symbol.name,
        symbol.section->bytes.substr(offset, symbol.entry->st_size));
  }
}

Error readHostElf(ImageReading &reading) {
  Expected<Elf> elf = Elf::open(reading.image.bytes);
  if (!elf)
    return elf.takeError();
  for (const ElfSymbol &symbol : elf->symbols())
    if (symbol.section && symbol.entry->getType() == ELF::STT_FUNC &&
        symbol.entry->isExternal() &&
        symbol.name.starts_with("__omp_offloading_"))
      reading.image.kernels.push_back({symbol.name});
  return Error::success();
}

} // namespace warpstack::package
