// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Cubin.h"

#include "core/Text.h"

#include <algorithm>
#include <elf.h>

namespace gpusim::ptx {
namespace {

/// Steps through DWARF's call frame instructions, as far as they set a frame
/// up.
uint64_t frameSetUpBy(Blob program) {
  enum : uint8_t { AdvanceLocation4 = 4, Register = 9, DefineFrame = 12 };
  uint64_t at = 0;
  auto number = [&] {
    uint64_t value = 0;
    for (unsigned shift = 0, byte = 0x80; byte & 0x80 && shift < 64; shift += 7)
      value |= uint64_t{(byte = program.read<uint8_t>(at++)) & 0x7f} << shift;
    return value;
  };
  uint64_t bytes = 0;
  while (at < program.size) {
    auto opcode = program.read<uint8_t>(at++);
    if (opcode == AdvanceLocation4) {
      at += 4;
      continue;
    }
    if (opcode != Register && opcode != DefineFrame)
      break;
    number();
    if (uint64_t offset = number(); opcode == DefineFrame)
      bytes = std::max(bytes, offset);
  }
  return bytes;
}

class Cubin {
public:
  explicit Cubin(Blob file) : file(file), header(file.read<Elf64_Ehdr>(0)) {
    if (header.e_machine != EM_CUDA || header.e_ident[EI_CLASS] != ELFCLASS64)
      throw ImageError(ImageError::Malformed, "the ELF file is not a cubin");
  }

  void addTo(Image &image, unsigned device) {
    if (!runsOn(architecture(), device))
      throw ImageError(ImageError::WrongArchitecture,
                       concat("a cubin for sm_", architecture(),
                              " does not run on sm_", device));
    forSections(".symtab", [&](const Elf64_Shdr &found, std::string_view) {
      symbols = contents(found);
      symbolNames = contents(section(found.sh_link));
    });
    size_t before = image.texts.size();
    auto lines = std::make_shared<const CubinLines>(
        CubinLines{relocated(".debug_line"), relocated(".nv_debug_line_sass")});
    const Symbolizer *symbolizer =
        lines->source.empty() ? nullptr : Symbolizer::open();
    forSections(".nv_debug_ptx_txt", [&](const Elf64_Shdr &found,
                                         std::string_view rest) {
      std::string name = concat(".nv_debug_ptx_txt", rest);
      size_t first = image.texts.size();
      addTexts(image, contents(found), name != unassembledSection);
      // Only the first text's lines are numbered as the tables have them.
      if (symbolizer && first < image.texts.size())
        image.texts[first].debugLines = std::make_shared<Image::DebugLines>(
            Image::DebugLines{*symbolizer, lines, name});
    });
    if (image.texts.size() == before)
      throw ImageError(ImageError::Malformed,
                       "the cubin carries no PTX, and machine code is not "
                       "simulated; pass -lineinfo to ptxas");
    findCopies();
    forSections(".nv.info",
                [&](const Elf64_Shdr &found, std::string_view rest) {
                  addInfo(image, contents(found), rest.substr(!rest.empty()));
                });
    if (!copies.empty())
      addFramesOfCopies(image);
    image.linked = header.e_type == ET_EXEC;
  }

private:
  unsigned architecture() const {
    bool newLayout = header.e_ident[EI_ABIVERSION] >= 8;
    return header.e_flags >> (newLayout ? 8 : 0) & 0xff;
  }
  Elf64_Shdr section(unsigned index) const {
    return file.read<Elf64_Shdr>(header.e_shoff + index * sizeof(Elf64_Shdr));
  }
  Blob contents(const Elf64_Shdr &section) const {
    return file.slice(section.sh_offset, section.sh_size);
  }
  Elf64_Sym symbol(uint64_t index) const {
    return symbols.read<Elf64_Sym>(index * sizeof(Elf64_Sym));
  }
  std::string_view nameOf(const Elf64_Sym &symbol) const {
    return symbolNames.stringAt(symbol.st_name);
  }

  /// Also gives `visit` what follows the prefix in each section's name.
  template <typename Visit>
  void forSections(std::string_view prefix, Visit visit) const {
    Blob names = contents(section(header.e_shstrndx));
    for (unsigned index = 0; index < header.e_shnum; ++index)
      if (std::string_view name = names.stringAt(section(index).sh_name);
          name.starts_with(prefix))
        visit(section(index), name.substr(prefix.size()));
  }

  /// Gives `visit` the offset of each address in a section, its symbol, and
  /// what is added to that.
  template <typename Visit>
  void forRelocations(std::string_view name, Blob bytes, Visit visit) const {
    forSections(".rel", [&](const Elf64_Shdr &found, std::string_view rest) {
      bool hasAddends = found.sh_type == SHT_RELA;
      size_t step = hasAddends ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
      Blob list = contents(found);
      for (uint64_t at = 0; rest.ends_with(name) && at < list.size;
           at += step) {
        auto [offset, info] = list.read<Elf64_Rel>(at);
        auto addend = bytes.read<uint64_t>(offset);
        if (hasAddends)
          addend = list.read<uint64_t>(at + sizeof(Elf64_Rel));
        visit(offset, symbol(ELF64_R_SYM(info)), addend);
      }
    });
  }

  Blob contents(std::string_view name) const {
    Blob bytes{"", 0};
    forSections(name, [&](const Elf64_Shdr &found, std::string_view rest) {
      if (rest.empty())
        bytes = contents(found);
    });
    return bytes;
  }

  /// Each function's code starts at 0, so its section's number goes on top.
  std::string relocated(std::string_view name) const {
    Blob original = contents(name);
    std::string bytes(original.data, original.size);
    forRelocations(name, original,
                   [&](uint64_t offset, Elf64_Sym target, uint64_t addend) {
                     uint64_t address = (uint64_t{target.st_shndx} << 32) +
                                        target.st_value + addend;
                     std::memcpy(&bytes[offset], &address, sizeof address);
                   });
    return bytes;
  }

  /// Lines end in NUL, and one section may hold several objects' text.
  static void addTexts(Image &image, Blob section, bool assembled) {
    std::string text(section.data, section.size);
    std::ranges::replace(text, '\0', '\n');
    for (size_t begin = 0; begin < text.size();) {
      size_t end = text.find("\n.version", text.find(".target", begin));
      image.texts.push_back({text.substr(begin, end - begin), assembled});
      begin = end;
    }
  }

  /// Given a whole program, ptxas copies each function into the sections of
  /// the kernels that call it, as `$kernel$function`.
  void findCopies() {
    std::map<unsigned, std::string> prefixes;
    uint64_t count = symbols.size / sizeof(Elf64_Sym);
    for (uint64_t index = 0; index < count; ++index)
      if (Elf64_Sym found = symbol(index);
          ELF64_ST_TYPE(found.st_info) == STT_FUNC && found.st_value == 0)
        prefixes[found.st_shndx] = concat("$", nameOf(found), "$");
    for (uint64_t index = 0; index < count; ++index) {
      Elf64_Sym found = symbol(index);
      const std::string &prefix = prefixes[found.st_shndx];
      if (!prefix.empty() && nameOf(found).starts_with(prefix))
        copies[{found.st_shndx, found.st_value}] =
            nameOf(found).substr(prefix.size());
    }
  }

  /// `owner` is the function that the section is about, if it is about one.
  void addInfo(Image &image, Blob records, std::string_view owner) const {
    for (uint64_t at = 0; at < records.size; at += 4) {
      if (records.read<uint8_t>(at) != sizedFormat)
        continue;
      auto attribute = records.read<uint8_t>(at + 1);
      Blob payload = records.slice(at + 4, records.read<uint16_t>(at + 2));
      at += payload.size;
      auto function = [&]() -> FunctionInfo & {
        return image
            .functions[std::string(nameOf(symbol(payload.read<uint32_t>(0))))];
      };
      if (attribute == ParameterPlace)
        image.functions[std::string(owner)]
            .parameterOffsets[payload.read<uint16_t>(4)] =
            payload.read<uint16_t>(6);
      else if (attribute == FrameSize)
        function().frameBytes = std::max<uint64_t>(function().frameBytes,
                                                   payload.read<uint32_t>(4));
      else if (attribute == RegisterCount)
        function().registers = payload.read<uint32_t>(4);
      // Where there are copies, it leaves out what it could not add up.
      else if (attribute == LeastStackSize && copies.empty() &&
               header.e_type == ET_EXEC)
        function().hasKnownStack =
            payload.read<uint32_t>(4) != unknownStackSize;
    }
  }

  /// The records give a copy its kernel's frame. Its own is in the unwinding
  /// table, where an entry has a length at 4 and a relocated start at 20.
  void addFramesOfCopies(Image &image) const {
    constexpr uint64_t startOffset = 20;
    constexpr uint64_t headerBytes = 36;
    Blob table = contents(".debug_frame");
    std::map<uint64_t, std::string_view> owners;
    forRelocations(".debug_frame", table,
                   [&](uint64_t offset, Elf64_Sym target, uint64_t addend) {
                     auto copy = copies.find({target.st_shndx, addend});
                     if (copy != copies.end())
                       owners[offset] = copy->second;
                   });
    for (uint64_t at = 0; at < table.size;) {
      Blob entry = table.slice(at, 12 + table.read<uint32_t>(at + 4));
      if (auto owner = owners.find(at + startOffset); owner != owners.end()) {
        uint64_t &known =
            image.functions[std::string(owner->second)].frameBytes;
        known = std::max(known, frameSetUpBy(entry.slice(
                                    headerBytes, entry.size - headerBytes)));
      }
      at += entry.size;
    }
  }

  Blob file;
  Elf64_Ehdr header;
  Blob symbols{nullptr, 0};
  Blob symbolNames{nullptr, 0};
  /// The function that is at an offset of a section.
  std::map<std::pair<unsigned, uint64_t>, std::string_view> copies;
};

} // namespace

void addCubin(Image &image, Blob file, unsigned device) {
  Cubin(file).addTo(image, device);
}

} // namespace gpusim::ptx
