// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "ptx/Image.h"

#include "core/Text.h"
#include "ptx/Cubin.h"

#include <algorithm>
#include <elf.h>

namespace gpusim::ptx {
namespace {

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

} // namespace

void Image::add(const void *data, size_t size, unsigned architecture) {
  Blob file{static_cast<const char *>(data), size};
  bool isFat = file.startsWith("\x50\xed\x55\xba");
  if (isFat)
    file = chooseMember(file, architecture);
  if (file.startsWith(ELFMAG))
    addCubin(*this, file, architecture);
  else
    texts.push_back({std::string(file.stringAt(0))});
  // A fat binary may keep the version in the member's header alone.
  if (isFat && !texts.empty() &&
      texts.back().ptx.find(".version") == std::string::npos)
    texts.back().ptx.insert(0, ".version 6.0");
}

} // namespace gpusim::ptx
