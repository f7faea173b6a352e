// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/cuda/image/Cubin.h"

#include "runtime-stubs/host/cuda/image/Bytes.h"

#include <string>

namespace warpstack::cuda {
namespace {

/// Each record of .nv.info starts so. In one format a payload follows.
struct InfoRecord {
  uint8_t format, attribute;
  uint16_t payloadBytes;
};
constexpr uint8_t FormatWithPayload = 4;
constexpr uint8_t FrameSizeAttribute = 0x11;

/// .nv.callgraph has lists of pairs. A pair of zero and one of these starts
/// each.
enum CallList : int32_t {
  CallerAndCallee = -1,
  TargetAndPrototype = -2,
  CallerAndPrototype = -3,
};

/// ptxas may round a frame up by this, beyond what the unwinding table says.
constexpr uint64_t FramePadding = 8;

uint64_t takeLeb128(std::string_view &bytes) {
  uint64_t value = 0;
  for (unsigned shift = 0; !bytes.empty(); shift += 7) {
    auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= shift < 64 ? uint64_t{byte & 0x7fU} << shift : 0;
    if (byte < 0x80)
      break;
  }
  return value;
}

/// The farthest that DWARF's call frame instructions put the frame's address
/// from the stack pointer.
uint64_t largestFrameOffset(std::string_view program) {
  // By opcode: a digit is that many bytes, n a number, b a block, and f the
  // number that is wanted.
  static constexpr std::string_view Operands[] = {
      "",   "8", "1", "2", "4",  "nn", "n",  "n", "n",  "nn", "",  "",
      "nf", "n", "f", "b", "nb", "nn", "nn", "n", "nn", "nn", "nb"};
  constexpr unsigned OffsetClass = 2;
  uint64_t largest = 0;
  while (!program.empty()) {
    auto opcode = static_cast<uint8_t>(program.front());
    program.remove_prefix(1);
    std::string_view operands = opcode >> 6 == OffsetClass ? "n" : "";
    if (opcode < std::size(Operands))
      operands = Operands[opcode];
    for (char kind : operands) {
      uint64_t value = kind <= '9' ? kind - '0' : takeLeb128(program);
      if (kind == 'f')
        largest = std::max(largest, value);
      else if (kind != 'n')
        program = slice(program, value);
    }
  }
  return std::min<uint64_t>(largest, UINT32_MAX);
}

} // namespace

Cubin::Cubin(std::string_view file) : file(file) {
  auto header = readAt<Elf64_Ehdr>(file, 0);
  std::string_view table = slice(file, header.e_shoff);
  auto sectionAt = [&](uint64_t index) {
    return readAt<Elf64_Shdr>(table, index * sizeof(Elf64_Shdr));
  };
  // A count that does not fit the header is in the first section.
  uint64_t count = header.e_shnum ? header.e_shnum : sectionAt(0).sh_size;
  while (sections.size() < std::min(count, table.size() / sizeof(Elf64_Shdr)))
    sections.push_back(sectionAt(sections.size()));
  sectionNames = contents(sectionAt(header.e_shstrndx));
  symbols = sectionNamed(".symtab");
  symbolNames = sectionNamed(".strtab");
}

std::string_view Cubin::contents(const Elf64_Shdr &section) const {
  return slice(file, section.sh_offset, section.sh_size);
}

std::string_view Cubin::nameOf(const Elf64_Shdr &section) const {
  return stringAt(sectionNames, section.sh_name);
}

std::string_view Cubin::sectionNamed(std::string_view name) const {
  for (const Elf64_Shdr &section : sections)
    if (nameOf(section) == name)
      return contents(section);
  return {};
}

Elf64_Sym Cubin::symbol(size_t index) const {
  return readAt<Elf64_Sym>(symbols, index * sizeof(Elf64_Sym));
}

std::string_view Cubin::functionName(size_t index) const {
  Elf64_Sym found = symbol(index);
  return ELF64_ST_TYPE(found.st_info) == STT_FUNC
             ? stringAt(symbolNames, found.st_name)
             : "";
}

std::vector<std::string_view> Cubin::texts() const {
  std::vector<std::string_view> found;
  for (const Elf64_Shdr &section : sections)
    if (nameOf(section).starts_with(".nv_debug_ptx_txt"))
      found.push_back(contents(section));
  return found;
}

// A kernel starts its section, and a copy there is named `$KERNEL$FUNCTION`.
std::map<Cubin::Place, std::string_view> Cubin::findCopies() const {
  std::map<Place, std::string_view> functions, copies;
  for (size_t index = 0; index < symbolCount(); ++index)
    if (std::string_view name = functionName(index); !name.empty())
      functions[{symbol(index).st_shndx, symbol(index).st_value}] = name;
  std::string_view kernel;
  Place start;
  for (auto [place, name] : functions) {
    if (place.second == 0) {
      start = place;
      kernel = name;
    } else if (name.starts_with("$" + std::string(kernel) + "$")) {
      copies[start] = kernel;
      copies[place] = name.substr(kernel.size() + 2);
    }
  }
  return copies;
}

// .nv.info gives each copy its kernel's frame, so this reads the unwinding
// table, whose entries lead to their functions by relocations.
std::unordered_map<std::string_view, uint64_t> Cubin::framesOfCopies() const {
  struct Entry {
    uint32_t wideMark;
    [[gnu::packed]] uint64_t length, commonPart, start, size;
  };
  std::map<Place, std::string_view> copies = findCopies();
  std::unordered_map<std::string_view, uint64_t> frames;
  for (auto [place, name] : copies)
    frames[name] = 0;
  std::string_view table = sectionNamed(".debug_frame");
  std::map<uint64_t, Elf64_Rela> relocations;
  std::string_view list = sectionNamed(".rela.debug_frame");
  for (; !list.empty(); list = slice(list, sizeof(Elf64_Rela)))
    relocations[readAt<Elf64_Rela>(list, 0).r_offset] =
        readAt<Elf64_Rela>(list, 0);
  list = sectionNamed(".rel.debug_frame");
  for (; !list.empty(); list = slice(list, sizeof(Elf64_Rel))) {
    auto [offset, info] = readAt<Elf64_Rel>(list, 0);
    relocations[offset] = {offset, info, readAt<int64_t>(table, offset)};
  }

  for (uint64_t at = 0, end = 0; at < table.size(); at = end) {
    end = at + offsetof(Entry, commonPart) +
          std::min(readAt<Entry>(table, at).length, table.size());
    auto start = relocations.find(at + offsetof(Entry, start));
    if (start == relocations.end())
      continue;
    Elf64_Sym base = symbol(ELF64_R_SYM(start->second.r_info));
    auto copy =
        copies.find({base.st_shndx, base.st_value + start->second.r_addend});
    if (copy == copies.end())
      continue;
    uint64_t bytes =
        largestFrameOffset(slice(table.substr(0, end), at + sizeof(Entry)));
    uint64_t &frame = frames[copy->second];
    frame = std::max(frame, bytes ? bytes + FramePadding : 0);
  }
  return frames;
}

std::vector<CallNode> Cubin::calls() const {
  std::string_view pairs = sectionNamed(".nv.callgraph");
  if (pairs.empty())
    return {};
  std::vector<CallNode> nodes(symbolCount());
  for (std::string_view info = sectionNamed(".nv.info"); !info.empty();) {
    auto record = readAt<InfoRecord>(info, 0);
    info = slice(info, sizeof record);
    if (record.format != FormatWithPayload)
      continue;
    auto function = readAt<uint32_t>(info, 0);
    if (record.attribute == FrameSizeAttribute && function < nodes.size())
      nodes[function].frameBytes = readAt<uint32_t>(info, sizeof function);
    info = slice(info, record.payloadBytes);
  }

  std::map<int32_t, size_t> pointers;
  auto pointerTo = [&](int32_t prototype) {
    auto [known, isNew] = pointers.try_emplace(prototype, nodes.size());
    if (isNew)
      nodes.push_back({0, {}, /*isPointer=*/true});
    return known->second;
  };
  int32_t list = 0;
  for (; !pairs.empty(); pairs = slice(pairs, 2 * sizeof(int32_t))) {
    size_t function = readAt<uint32_t>(pairs, 0);
    auto other = readAt<int32_t>(pairs, sizeof(uint32_t));
    if (function == 0)
      list = other;
    if (function == 0 || function >= symbolCount())
      continue;
    if (list == CallerAndCallee && static_cast<size_t>(other) < symbolCount()) {
      nodes[function].callees.push_back(other);
    } else if (list == TargetAndPrototype) {
      size_t pointer = pointerTo(other);
      nodes[pointer].callees.push_back(function);
    } else if (list == CallerAndPrototype) {
      size_t pointer = pointerTo(other);
      nodes[function].callees.push_back(pointer);
    }
  }
  return nodes;
}

} // namespace warpstack::cuda
