// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The two instructions that matter have one encoding on every processor, so
// nothing is disassembled. A literal that looks like one can only add a call,
// or a frame to a function that has none.
#include "gcc-plugin/gcn/libraries/Objects.h"

#include <ar.h>
#include <cstdlib>
#include <cstring>
#include <elf.h>
#include <fstream>

namespace warpstack::gcc::gcn {
namespace {

/// `s_add_u32 sN, sN, SOURCE` has N in its lowest and its third byte.
constexpr uint32_t ScalarAdd = 0x80;
constexpr uint32_t StackPointer = 16;
/// Values of SOURCE: the numbers 0 to 64, and the word that follows.
constexpr uint32_t Zero = 128, LargestInline = 192, Literal = 255;
/// The distance from such an instruction to that word.
constexpr uint64_t WordBytes = 4;

/// One object file, of which only the parts that are asked for are read.
class Member {
public:
  Member(std::istream &archive, uint64_t start, uint64_t bytes, Objects &all)
      : archive(archive), start(start), bytes(bytes), all(all) {}

  void read() {
    std::vector header = table<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr));
    if (header.empty() || header[0].e_machine != EM_AMDGPU)
      return;
    sections = table<Elf64_Shdr>(header[0].e_shoff,
                                 header[0].e_shnum * sizeof(Elf64_Shdr));
    for (const Elf64_Shdr &section : sections)
      if (section.sh_type == SHT_SYMTAB)
        readSymbols(section);
    for (size_t index = 0; index < sections.size(); ++index) {
      if (sections[index].sh_flags & SHF_EXECINSTR)
        readCode(index);
      else if (sections[index].sh_type == SHT_RELA &&
               sectionAt(sections[index].sh_info).sh_flags & SHF_EXECINSTR)
        readRelocations(sections[index]);
    }
  }

private:
  /// A section's number, and an offset in it.
  using Place = std::pair<size_t, uint64_t>;

  template <typename Entry>
  std::vector<Entry> table(uint64_t offset, uint64_t size) {
    if (offset > bytes || size > bytes - offset) {
      archive.setstate(std::ios::failbit);
      return {};
    }
    std::vector<Entry> entries(size / sizeof(Entry));
    archive.seekg(static_cast<std::streamoff>(start + offset))
        .read(reinterpret_cast<char *>(entries.data()),
              static_cast<std::streamsize>(entries.size() * sizeof(Entry)));
    return entries;
  }

  template <typename Entry>
  std::vector<Entry> table(const Elf64_Shdr &section) {
    return table<Entry>(section.sh_offset, section.sh_size);
  }

  Elf64_Shdr sectionAt(size_t index) const {
    return index < sections.size() ? sections[index] : Elf64_Shdr{};
  }

  std::string_view nameOf(const Elf64_Sym &symbol) const {
    return symbol.st_name < names.size() ? &names[symbol.st_name] : "";
  }

  void readSymbols(const Elf64_Shdr &section) {
    symbols = table<Elf64_Sym>(section);
    names = table<char>(sectionAt(section.sh_link));
    names.push_back(0);
    for (const Elf64_Sym &symbol : symbols) {
      std::string_view name = nameOf(symbol);
      if (symbol.st_size && (name == "impure_data" || name == "_impure_data"))
        all.newlibRecordBytes = symbol.st_size;
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || !symbol.st_shndx)
        continue;
      auto [known, isNew] = starts.emplace(
          Place(symbol.st_shndx, symbol.st_value), all.functions.size());
      if (isNew)
        all.functions.emplace_back();
      if (ELF64_ST_BIND(symbol.st_info) != STB_LOCAL)
        all.exported.emplace(name, known->second);
    }
  }

  /// The function that holds the place, or the end of `starts`.
  auto holderOf(Place place) const {
    auto next = starts.upper_bound(place);
    bool isHeld =
        next != starts.begin() && std::prev(next)->first.first == place.first;
    return isHeld ? std::prev(next) : starts.end();
  }

  void addCall(size_t caller, Place target) {
    if (auto callee = starts.find(target); callee != starts.end())
      all.functions[caller].calls.push_back({.callee = callee->second});
  }

  void readCode(size_t section) {
    std::vector words = table<uint32_t>(sections[section]);
    for (size_t index = 0; index + 1 < words.size(); ++index) {
      uint32_t word = words[index], next = words[index + 1];
      uint32_t target = word & 0xff, source = word >> 8 & 0xff;
      if (word >> 24 != ScalarAdd || (word >> 16 & 0xff) != target)
        continue;
      uint32_t offset = index * WordBytes;
      auto holder = holderOf({section, offset});
      if (holder == starts.end())
        continue;
      uint64_t &frame = all.functions[holder->second].frameBytes;
      // The assembler itself resolves a static function of the same section.
      if (target != StackPointer && source == Literal && next)
        addCall(holder->second, {section, offset + next});
      else if (target != StackPointer || frame)
        continue;
      else if (source == Literal && static_cast<int32_t>(next) > 0)
        frame = next;
      else if (source >= Zero && source <= LargestInline)
        frame = source - Zero;
    }
  }

  void readRelocations(const Elf64_Shdr &section) {
    for (const Elf64_Rela &relocation : table<Elf64_Rela>(section)) {
      size_t index = ELF64_R_SYM(relocation.r_info);
      auto holder = holderOf({section.sh_info, relocation.r_offset});
      if (holder == starts.end() || index >= symbols.size())
        continue;
      const Elf64_Sym &symbol = symbols[index];
      if (!symbol.st_shndx)
        all.imported.emplace_back(holder->second, nameOf(symbol));
      else
        addCall(holder->second,
                {symbol.st_shndx,
                 symbol.st_value + relocation.r_addend - WordBytes});
    }
  }

  std::istream &archive;
  uint64_t start, bytes;
  Objects &all;
  std::vector<Elf64_Shdr> sections;
  std::vector<Elf64_Sym> symbols;
  std::vector<char> names;
  std::map<Place, size_t> starts;
};

} // namespace

bool Objects::read(const std::string &path) {
  std::ifstream archive(path, std::ios::binary | std::ios::ate);
  auto end = static_cast<uint64_t>(archive.tellg());
  char magic[SARMAG];
  if (!archive.seekg(0).read(magic, SARMAG) ||
      std::memcmp(magic, ARMAG, SARMAG) != 0)
    return false;
  for (uint64_t at = SARMAG; at < end && archive;) {
    ar_hdr header = {};
    archive.seekg(static_cast<std::streamoff>(at))
        .read(reinterpret_cast<char *>(&header), sizeof header);
    at += sizeof header;
    uint64_t bytes = std::strtoull(
        std::string(header.ar_size, sizeof header.ar_size).c_str(), nullptr,
        10);
    if (at > end || bytes > end - at)
      return false;
    // The index and the table of long names are members too.
    if (header.ar_name[0] != '/' || std::isdigit(header.ar_name[1]))
      Member(archive, at, bytes, *this).read();
    at += bytes + bytes % 2;
  }
  return !archive.fail();
}

CallGraph Objects::link() const {
  CallGraph graph = functions;
  for (const auto &[caller, name] : imported)
    if (auto callee = exported.find(name); callee != exported.end())
      graph[caller].calls.push_back({.callee = callee->second});
  return graph;
}

} // namespace warpstack::gcc::gcn
