// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads NVIDIA's container of cubins and PTX. The layout is undocumented; it is
// the one that fatbinary 12 and 13 write.
#include "tools/warpstack/package/image/Readers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Endian.h"

#include <cstring>

using namespace llvm;
using namespace llvm::support;

namespace warpstack::package {
namespace {

struct Header {
  ulittle32_t magic;
  ulittle16_t version;
  ulittle16_t headerSize;
  ulittle64_t membersSize;
};

struct MemberHeader {
  ulittle16_t kind;
  ulittle16_t version;
  ulittle32_t headerSize;
  ulittle64_t paddedSize;
  ulittle32_t compressedSize;
  char unused[8];
  ulittle32_t arch;
  char name[8];
  ulittle64_t flags;
  char reserved[8];
  ulittle64_t expandedSize;
};
static_assert(sizeof(MemberHeader) == 64);

enum MemberFlag { Lz4 = 0x2000, Zstd = 0x8000 };

/// At best, four bytes of zstd stand for a block of 128 KiB. LZ4 does less.
constexpr uint64_t MaxExpansion = 32 * 1024;

Error corrupt(const Twine &what) {
  return createStringError("the fatbin is truncated or corrupt: " + what);
}

/// Expands an LZ4 block, for which LLVM has no function. A block is a run of
/// pairs: some literal bytes, then a copy of earlier output.
bool expandLz4(StringRef input, MutableArrayRef<char> output) {
  auto take = [&]() -> size_t {
    uint8_t byte = input.empty() ? 0 : input.front();
    input = input.substr(1);
    return byte;
  };
  auto length = [&](size_t nibble) {
    size_t total = nibble;
    for (size_t more = nibble == 15 ? 255 : 0; more == 255; total += more)
      more = take();
    return total;
  };
  size_t written = 0;
  while (!input.empty()) {
    size_t token = take();
    size_t literals = length(token >> 4);
    if (literals > input.size() || literals > output.size() - written)
      return false;
    std::memcpy(output.data() + written, input.data(), literals);
    written += literals;
    input = input.drop_front(literals);
    if (input.empty())
      break;
    size_t distance = take();
    distance |= take() << 8;
    size_t count = length(token & 15) + 4;
    if (distance == 0 || distance > written || count > output.size() - written)
      return false;
    for (; count > 0; --count, ++written)
      output[written] = output[written - distance];
  }
  return written == output.size();
}

Expected<StringRef> expand(const MemberHeader &header, StringRef bytes,
                           Storage &storage) {
  if (!(header.flags & (Lz4 | Zstd)))
    return bytes;
  size_t size = header.expandedSize;
  if (size > MaxInputBytes)
    return corrupt("a member would expand beyond the limit of " +
                   Twine(MaxInputBytes >> 30) + " GiB");
  bytes = bytes.take_front(header.compressedSize);
  if (size > bytes.size() * MaxExpansion)
    return corrupt("a member is too short for the size that it claims");
  char *output = storage.allocate(size);
  if (header.flags & Lz4) {
    if (!expandLz4(bytes, {output, size}))
      return corrupt("a member does not decompress");
  } else if (!compression::zstd::isAvailable()) {
    return createStringError("this LLVM was built without zstd");
  } else if (Error error = compression::zstd::decompress(
                 arrayRefFromStringRef(bytes),
                 reinterpret_cast<uint8_t *>(output), size)) {
    return corrupt(toString(std::move(error)));
  }
  return StringRef(output, size);
}

Expected<Image> takeMember(StringRef &rest, Storage &storage) {
  const auto *header = reinterpret_cast<const MemberHeader *>(rest.data());
  if (rest.size() < sizeof *header || header->headerSize < sizeof *header ||
      header->headerSize > rest.size() ||
      header->paddedSize > rest.size() - header->headerSize)
    return corrupt("a member runs past its end");
  Expected<StringRef> bytes = expand(
      *header, rest.substr(header->headerSize, header->paddedSize), storage);
  if (!bytes)
    return bytes.takeError();
  rest = rest.drop_front(header->headerSize + header->paddedSize);

  Format format = identifyFormat(*bytes);
  if (format == Format::Fatbin)
    return corrupt("it holds another fatbin");
  Expected<Image> member = describeImage(
      format == Format::Ptx ? bytes->rtrim('\0') : *bytes, storage);
  if (member && member->arch.empty()) {
    member->triple = NvptxTriple;
    member->arch = "sm_" + std::to_string(header->arch);
  }
  return member;
}

} // namespace

Expected<uint64_t> fatbinSize(StringRef bytes) {
  const auto *header = reinterpret_cast<const Header *>(bytes.data());
  if (bytes.size() < sizeof *header || header->magic != FatbinMagic ||
      header->headerSize < sizeof *header || header->headerSize > bytes.size())
    return corrupt("it has no valid header");
  if (header->membersSize > bytes.size() - header->headerSize)
    return corrupt("its members run past its end");
  return header->headerSize + header->membersSize;
}

Error readFatbin(ImageReading &reading) {
  Image &image = reading.image;
  Expected<uint64_t> size = fatbinSize(image.bytes);
  if (!size)
    return size.takeError();
  const auto *header = reinterpret_cast<const Header *>(image.bytes.data());
  for (StringRef rest = image.bytes.slice(header->headerSize, *size);
       !rest.empty();)
    if (Error error = takeMember(rest, reading.storage)
                          .moveInto(image.parts.emplace_back()))
      return error;

  image.triple = NvptxTriple;
  StringSet<> seen;
  for (const Image &part : image.parts) {
    if (image.arch.empty())
      image.arch = part.arch;
    image.relocatable |= part.relocatable;
    for (const KernelInfo &kernel : part.kernels)
      if (seen.insert(kernel.name).second)
        image.kernels.push_back(kernel);
  }
  return Error::success();
}

} // namespace warpstack::package
