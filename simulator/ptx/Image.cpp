// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Image.h"

#include "core/Text.h"

#include <algorithm>
#include <cstring>
#include <elf.h>

namespace gpusim::ptx {
namespace {

/// Bytes of a file, read with bounds checks.
struct Blob {
  const char *data;
  size_t size;

  Blob slice(uint64_t offset, uint64_t length) const {
    if (offset > size || length > size - offset)
      throw ImageError(ImageError::Malformed, "the image is truncated");
    return {data + offset, length};
  }
  template <typename T>
  T read(uint64_t offset) const {
    T value;
    std::memcpy(&value, slice(offset, sizeof(T)).data, sizeof(T));
    return value;
  }
  std::string_view stringAt(uint64_t offset) const {
    const char *start = slice(offset, 0).data;
    return {start, strnlen(start, size - offset)};
  }
  bool startsWith(std::string_view magic) const {
    return size >= magic.size() &&
           std::strncmp(data, magic.data(), magic.size()) == 0;
  }
};

bool runsOn(unsigned built, unsigned device) {
  return built / 10 == device / 10 && built <= device;
}

class Cubin {
public:
  explicit Cubin(Blob file) : file(file), header(file.read<Elf64_Ehdr>(0)) {
    if (header.e_machine != EM_CUDA || header.e_ident[EI_CLASS] != ELFCLASS64)
      throw ImageError(ImageError::Malformed, "the ELF file is not a cubin");
  }

  void addTo(Image &image, unsigned device) const {
    if (!runsOn(architecture(), device))
      throw ImageError(ImageError::WrongArchitecture,
                       concat("a cubin for sm_", architecture(),
                              " does not run on sm_", device));
    size_t before = image.texts.size();
    Blob names = contents(section(header.e_shstrndx));
    for (unsigned index = 0; index < header.e_shnum; ++index) {
      Elf64_Shdr current = section(index);
      std::string_view name = names.stringAt(current.sh_name);
      if (name.starts_with(".nv_debug_ptx_txt"))
        addTexts(image, contents(current));
      else if (name == ".nv.info")
        addFunctionInfo(image, current);
    }
    if (image.texts.size() == before)
      throw ImageError(ImageError::Malformed,
                       "the cubin carries no PTX, and machine code is not "
                       "simulated; pass -lineinfo to ptxas");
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

  /// Lines end in NUL, and one section may hold several objects' text.
  static void addTexts(Image &image, Blob section) {
    std::string text(section.data, section.size);
    std::ranges::replace(text, '\0', '\n');
    for (size_t begin = 0; begin < text.size();) {
      size_t end = text.find("\n.version", text.find(".target", begin));
      image.texts.push_back({text.substr(begin, end - begin), true});
      begin = end;
    }
  }

  /// Each record is a format, an attribute and 16 bits. In the sized format,
  /// those bits give the length of a payload.
  void addFunctionInfo(Image &image, const Elf64_Shdr &info) const {
    constexpr uint8_t sizedFormat = 4;
    constexpr uint8_t frameSize = 0x11;
    constexpr uint8_t registerCount = 0x2f;
    Blob records = contents(info);
    Elf64_Shdr symbols = section(info.sh_link);
    for (uint64_t at = 0; at < records.size; at += 4) {
      if (records.read<uint8_t>(at) != sizedFormat)
        continue;
      auto attribute = records.read<uint8_t>(at + 1);
      Blob payload = records.slice(at + 4, records.read<uint16_t>(at + 2));
      at += payload.size;
      if (attribute != frameSize && attribute != registerCount)
        continue;
      auto symbol = contents(symbols).read<Elf64_Sym>(
          payload.read<uint32_t>(0) * sizeof(Elf64_Sym));
      std::string_view name =
          contents(section(symbols.sh_link)).stringAt(symbol.st_name);
      auto value = payload.read<uint32_t>(4);
      if (attribute == frameSize)
        addFrameSize(image, name, value);
      else
        image.functions[std::string(name)].registers = value;
    }
  }

  /// Given a whole program, ptxas copies each function into the kernels that
  /// call it, as `$kernel$function`. Either name may contain dollar signs.
  static void addFrameSize(Image &image, std::string_view name,
                           uint64_t bytes) {
    bool isCopy = name.starts_with('$');
    size_t start = 0;
    do {
      uint64_t &known =
          image.functions[std::string(name.substr(start))].frameBytes;
      known = std::max(known, bytes);
      start = name.find('$', start + 1) + 1;
    } while (isCopy && start != 0);
  }

  Blob file;
  Elf64_Ehdr header;
};

struct FatBinaryHeader {
  uint32_t magic;
  uint16_t version;
  uint16_t headerSize;
  uint64_t size;
};

struct FatBinaryMember {
  enum Kind : uint16_t { Ptx = 1, Elf = 2 };

  Kind kind;
  uint16_t version;
  uint32_t headerSize;
  uint64_t size;
  uint32_t compressedSize;
  uint32_t unused[2];
  uint32_t architecture;
};

/// Prefers a cubin, for its frame sizes, and then the newest architecture.
Blob chooseMember(Blob file, unsigned device) {
  auto header = file.read<FatBinaryHeader>(0);
  Blob members = file.slice(header.headerSize, header.size);
  std::optional<Blob> best;
  std::pair<bool, unsigned> bestScore;
  for (uint64_t at = 0; at < members.size;) {
    auto member = members.read<FatBinaryMember>(at);
    Blob payload = members.slice(at + member.headerSize, member.size);
    at += std::max<uint64_t>(member.headerSize, sizeof member) + member.size;
    bool isCubin = member.kind == FatBinaryMember::Elf;
    bool usable = isCubin ? runsOn(member.architecture, device) &&
                                std::string_view(payload.data, payload.size)
                                        .find(".nv_debug_ptx_txt") !=
                                    std::string_view::npos
                          : member.kind == FatBinaryMember::Ptx &&
                                member.architecture <= device;
    std::pair score(isCubin, member.architecture);
    if (usable && member.compressedSize == 0 && score > bestScore) {
      best = payload;
      bestScore = score;
    }
  }
  if (!best)
    throw ImageError(
        ImageError::WrongArchitecture,
        concat("the fat binary has no uncompressed PTX for sm_", device));
  return *best;
}

// A serialized image is a series of NUL-terminated fields. Each record starts
// with a letter, and an empty field ends the image.
constexpr std::string_view serializedMagic = "\x7fgpusim";

void addSerialized(Image &image, Blob file) {
  uint64_t at = 0;
  auto field = [&] {
    std::string_view text = file.stringAt(at);
    at += text.size() + 1;
    return text;
  };
  field();
  for (std::string_view record; !(record = field()).empty();) {
    std::string text(record.substr(1));
    if (record[0] != 'F') {
      image.texts.push_back({std::move(text), record[0] == 'A'});
      continue;
    }
    FunctionInfo &function = image.functions[text];
    function.frameBytes = parseUnsigned(field()).value_or(0);
    function.registers = parseUnsigned(field());
  }
}

} // namespace

std::string Image::serialize() const {
  constexpr std::string_view end("\0", 1);
  std::string bytes = concat(serializedMagic, end);
  for (const Text &text : texts)
    bytes += concat(text.assembled ? "A" : "T", text.ptx, end);
  for (const auto &[name, info] : functions)
    bytes += concat("F", name, end, info.frameBytes, end,
                    info.registers ? concat(*info.registers) : "", end);
  return bytes += end;
}

void Image::add(const void *data, size_t size, unsigned architecture) {
  Blob file{static_cast<const char *>(data), size};
  bool isFat = file.startsWith("\x50\xed\x55\xba");
  if (isFat)
    file = chooseMember(file, architecture);
  if (file.startsWith(ELFMAG))
    Cubin(file).addTo(*this, architecture);
  else if (file.startsWith(serializedMagic))
    addSerialized(*this, file);
  else
    texts.push_back({std::string(file.stringAt(0))});
  // A fat binary may keep the version in the member's header alone.
  if (isFat && !texts.empty() &&
      texts.back().ptx.find(".version") == std::string::npos)
    texts.back().ptx.insert(0, ".version 6.0");
}

} // namespace gpusim::ptx
