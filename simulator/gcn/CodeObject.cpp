// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/CodeObject.h"

#include "core/Callers.h"
#include "core/Text.h"

#include <algorithm>
#include <elf.h>

namespace gpusim::gcn {
namespace {

constexpr uint64_t pageBytes = 4096;
constexpr unsigned absoluteRelocation = 3;
constexpr unsigned relativeRelocation = 13;

std::string_view slice(std::string_view file, uint64_t offset, uint64_t size) {
  if (offset > file.size() || size > file.size() - offset)
    throw LoadError("the code object is truncated");
  return file.substr(offset, size);
}

template <typename T>
std::vector<T> readArray(std::string_view file, uint64_t offset,
                         uint64_t count) {
  std::string_view bytes = slice(file, offset, count * sizeof(T));
  std::vector<T> items(count);
  bytes.copy(reinterpret_cast<char *>(items.data()), bytes.size());
  return items;
}

template <typename T>
std::vector<T> readSection(std::string_view file, const Elf64_Shdr &section) {
  return readArray<T>(file, section.sh_offset, section.sh_size / sizeof(T));
}

Elf64_Ehdr readHeader(std::string_view file) {
  return readArray<Elf64_Ehdr>(file, 0, 1).front();
}

std::vector<Elf64_Phdr> readSegments(std::string_view file) {
  Elf64_Ehdr header = readHeader(file);
  auto segments = readArray<Elf64_Phdr>(file, header.e_phoff, header.e_phnum);
  std::erase_if(segments, [](const Elf64_Phdr &segment) {
    return segment.p_type != PT_LOAD;
  });
  return segments;
}

void checkProcessor(const Elf64_Ehdr &header, const Processor &processor) {
  // The header counts from version 2.
  unsigned version = header.e_ident[EI_ABIVERSION] + 2;
  if (version > 6)
    throw LoadError(
        concat("code objects of version ", version, " are unknown"));
  unsigned machine = header.e_flags & 0xff;
  if (machine == processor.machine)
    return;
  if (!processor.genericName || machine != processor.genericMachine)
    throw WrongProcessor(
        concat("the code object was not built for ", processor.name));
  // Each of these processors runs its generic one's code from version 1 on.
  if (version < 6 || header.e_flags >> 24 == 0)
    throw WrongProcessor(
        concat("the code object names no version of ", processor.genericName));
}

} // namespace

CodeObject::CodeObject(std::string_view file, const Device &device,
                       AddressSpace &memory)
    : memory(memory) {
  Elf64_Ehdr header = readHeader(file);
  if (!file.starts_with(ELFMAG) || header.e_machine != EM_AMDGPU ||
      header.e_type != ET_DYN)
    throw LoadError("the file is not a linked AMDGPU code object");
  checkProcessor(header, device.processor);

  if (file.find(".debug_line") != std::string_view::npos) {
    symbolizer = Symbolizer::open();
    debugFile = file;
  }

  uint64_t size = 1;
  for (const Elf64_Phdr &segment : readSegments(file))
    size = std::max(size, segment.p_vaddr + segment.p_memsz);
  image = &memory.allocate(MemoryKind::Variable, device.owner,
                           alignUp(size, pageBytes), pageBytes);
  try {
    load(file, device.processor);
  } catch (...) {
    memory.release(image->base);
    throw;
  }
}

void CodeObject::load(std::string_view file, const Processor &processor) {
  auto place = [&](uint64_t offset, uint64_t size) {
    if (!image->contains(image->base + offset, size))
      throw LoadError("the code object refers to memory outside itself");
    return image->at(image->base + offset);
  };
  image->bytes.fill(0, 1, image->size);
  readOnlyBytes = image->size;
  Elf64_Phdr text{};
  for (const Elf64_Phdr &segment : readSegments(file)) {
    std::string_view bytes = slice(file, segment.p_offset, segment.p_filesz);
    place(segment.p_vaddr, bytes.size())
        .copyFrom(Bytes::ofHost(bytes.data()), bytes.size());
    if (segment.p_flags & PF_W)
      readOnlyBytes = std::min(readOnlyBytes, segment.p_vaddr);
    if (segment.p_flags & PF_X)
      text = segment;
  }
  for (unsigned lanes = processor.nativeLanes(); lanes <= maxLanes; lanes *= 2)
    code[lanes == 32].emplace(
        Decoder::of(processor, lanes), image->base + text.p_vaddr,
        place(text.p_vaddr, text.p_filesz), text.p_filesz);

  Elf64_Ehdr header = readHeader(file);
  auto sections = readArray<Elf64_Shdr>(file, header.e_shoff, header.e_shnum);
  auto linkOf = [&](const Elf64_Shdr &section) {
    if (section.sh_link >= sections.size())
      throw LoadError("the code object has an invalid section");
    return sections[section.sh_link];
  };
  auto nameOf = [&](const Elf64_Sym &symbol, const Elf64_Shdr &table) {
    std::string_view names =
        slice(file, linkOf(table).sh_offset, linkOf(table).sh_size);
    names.remove_prefix(std::min<size_t>(symbol.st_name, names.size()));
    return std::string(names.substr(0, names.find('\0')));
  };
  // To AMD's loader a symbol without a type is undefined, and so is a weak one
  // without a definition.
  auto requireDefined = [&](const Elf64_Sym &symbol, const Elf64_Shdr &table) {
    if (symbol.st_shndx == SHN_UNDEF ||
        ELF64_ST_TYPE(symbol.st_info) == STT_NOTYPE)
      throw LoadError(
          concat("undefined reference to '", nameOf(symbol, table), "'"));
  };
  // It also reads the full symbol table, and not the dynamic one.
  auto table = std::ranges::find(sections, SHT_SYMTAB, &Elf64_Shdr::sh_type);
  if (table == sections.end())
    throw LoadError("the code object has no symbol table");
  for (const Elf64_Sym &symbol : readSection<Elf64_Sym>(file, *table)) {
    unsigned type = ELF64_ST_TYPE(symbol.st_info);
    if (type != STT_OBJECT && type != STT_FUNC)
      continue;
    if (symbol.st_shndx == SHN_UNDEF &&
        ELF64_ST_BIND(symbol.st_info) == STB_WEAK)
      continue;
    requireDefined(symbol, *table);
    std::string name = nameOf(symbol, *table);
    Symbol::Kind kind = type == STT_FUNC        ? Symbol::Function
                        : name.ends_with(".kd") ? Symbol::Kernel
                                                : Symbol::Variable;
    symbols.push_back({name, kind, image->base + symbol.st_value,
                       symbol.st_size,
                       ELF64_ST_BIND(symbol.st_info) != STB_LOCAL});
  }

  for (const Elf64_Shdr &section : sections) {
    if (section.sh_type != SHT_RELA || !(section.sh_flags & SHF_ALLOC))
      continue;
    for (const Elf64_Rela &relocation :
         readSection<Elf64_Rela>(file, section)) {
      uint64_t value = image->base + relocation.r_addend;
      if (ELF64_R_TYPE(relocation.r_info) == absoluteRelocation) {
        uint64_t at = ELF64_R_SYM(relocation.r_info) * sizeof(Elf64_Sym);
        Elf64_Sym target =
            readArray<Elf64_Sym>(file, linkOf(section).sh_offset + at, 1)
                .front();
        requireDefined(target, linkOf(section));
        value += target.st_value;
      } else if (ELF64_R_TYPE(relocation.r_info) != relativeRelocation) {
        throw LoadError("the code object has an unknown relocation");
      }
      place(relocation.r_offset, 8).fill(value, 8, 1);
    }
  }
}

std::optional<KernelDescriptor>
CodeObject::descriptorAt(uint64_t address) const {
  KernelDescriptor descriptor{};
  if (!image->contains(address, sizeof descriptor))
    return std::nullopt;
  Bytes::ofHost(&descriptor).copyFrom(image->at(address), sizeof descriptor);
  return descriptor;
}

const Symbol *CodeObject::symbolOfCode(uint64_t address) const {
  const Symbol *nearest = nullptr;
  for (const Symbol &symbol : symbols)
    if (symbol.kind == Symbol::Function && symbol.address <= address &&
        (!nearest || symbol.address > nearest->address))
      nearest = &symbol;
  // Assembly may leave the size out.
  bool endsBefore = nearest && nearest->size != 0 &&
                    address - nearest->address >= nearest->size;
  return endsBefore ? nullptr : nearest;
}

std::string CodeObject::functionAt(uint64_t address) const {
  if (const Symbol *symbol = symbolOfCode(address))
    return symbol->name;
  std::string name =
      symbolizer
          ? symbolizer->functionOfAddress(debugFile, address - image->base)
          : "";
  return name.empty() ? hex(address) : name;
}

std::string CodeObject::describe(uint64_t address) const {
  const Symbol *symbol = symbolOfCode(address);
  return concat(demangle(functionAt(address)),
                symbol ? concat("+", hex(address - symbol->address)) : "",
                atPlace(findSourcePlace(address)));
}

std::string CodeObject::findSourcePlace(uint64_t address) const {
  return symbolizer
             ? symbolizer->placeOfAddress(debugFile, address - image->base)
             : "";
}

} // namespace gpusim::gcn
