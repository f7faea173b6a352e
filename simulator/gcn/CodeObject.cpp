// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcn/CodeObject.h"

#include "core/Text.h"
#include "gcn/Hazards.h"
#include "gcn/Wave.h"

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

} // namespace

RegisterCounts KernelDescriptor::registers(const Processor &processor) const {
  unsigned all = ((resources1 & 63) + 1) * (processor.isCdna2 ? 8 : 4);
  unsigned vectors =
      processor.isCdna2 ? std::min(((resources3 & 63) + 1) * 4, all) : all;
  return {static_cast<uint16_t>(vectors),
          static_cast<uint16_t>(std::min(all - vectors, 256U)),
          static_cast<uint16_t>(alignUp(((resources1 >> 6 & 15) + 1) * 8, 16))};
}

CodeObject::CodeObject(std::string_view file, const Device &device,
                       AddressSpace &memory)
    : memory(memory), decoder(Decoder::of(device.processor.name)) {
  Elf64_Ehdr header = readHeader(file);
  if (!file.starts_with(ELFMAG) || header.e_machine != EM_AMDGPU ||
      header.e_type != ET_DYN)
    throw LoadError("the file is not a linked AMDGPU code object");
  if ((header.e_flags & 0xff) != device.processor.machine)
    throw WrongProcessor(
        concat("the code object was not built for ", device.processor.name));

  uint64_t size = 1;
  for (const Elf64_Phdr &segment : readSegments(file))
    size = std::max(size, segment.p_vaddr + segment.p_memsz);
  image = &memory.allocate(MemoryKind::Variable, device.owner,
                           alignUp(size, pageBytes), pageBytes);
  try {
    load(file);
  } catch (...) {
    memory.release(image->base);
    throw;
  }
}

void CodeObject::load(std::string_view file) {
  auto place = [&](uint64_t offset, uint64_t size) {
    if (!image->contains(image->base + offset, size))
      throw LoadError("the code object refers to memory outside itself");
    return image->at(image->base + offset);
  };
  image->bytes.fill(0, 1, image->size);
  readOnlyBytes = image->size;
  for (const Elf64_Phdr &segment : readSegments(file)) {
    std::string_view bytes = slice(file, segment.p_offset, segment.p_filesz);
    place(segment.p_vaddr, bytes.size())
        .copyFrom(Bytes::ofHost(bytes.data()), bytes.size());
    if (segment.p_flags & PF_W)
      readOnlyBytes = std::min(readOnlyBytes, segment.p_vaddr);
    if (segment.p_flags & PF_X) {
      codeBegin = image->base + segment.p_vaddr;
      instructions.resize(bytes.size() / 4);
    }
  }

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

/// Only those that have run are known, and only those matter.
std::vector<const Instruction *>
CodeObject::predecessors(uint64_t index) const {
  auto fills = [&](unsigned words) {
    return index >= words && instructions[index - words] &&
           instructions[index - words]->size == 4 * words;
  };
  std::vector<const Instruction *> earlier;
  while (earlier.size() < longestHazard && (fills(1) || fills(2))) {
    index -= fills(1) ? 1 : 2;
    earlier.push_back(instructions[index].get());
  }
  return earlier;
}

const Instruction *CodeObject::decode(uint64_t index) {
  std::array<uint8_t, 8> bytes{};
  size_t size = std::min(bytes.size(), 4 * (instructions.size() - index));
  Bytes::ofHost(bytes.data()).copyFrom(image->at(codeBegin + 4 * index), size);
  instructions[index] =
      std::make_unique<Instruction>(decoder.decode({bytes.data(), size}));
  if (lacksWaitStates(*instructions[index], predecessors(index)))
    instructions[index]->execute = [](Wave &wave, const Instruction &) {
      wave.refuse("too few wait states after the instruction that wrote an "
                  "operand; add s_nop");
    };
  return instructions[index].get();
}

std::string CodeObject::describe(uint64_t address) const {
  const Symbol *nearest = nullptr;
  for (const Symbol &symbol : symbols)
    if (symbol.kind == Symbol::Function && symbol.address <= address &&
        (!nearest || symbol.address > nearest->address))
      nearest = &symbol;
  return nearest ? concat(nearest->name, "+", hex(address - nearest->address))
                 : hex(address);
}

} // namespace gpusim::gcn
