// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/package/Container.h"

#include <bit>
#include <charconv>
#include <cstring>

namespace warpstack::package {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr uint32_t RecordVersion = 1;

struct Header {
  char magic[4];
  uint32_t version;
  uint64_t size;
  uint64_t entryOffset;
  uint64_t entrySize;
};

struct Entry {
  ImageKind imageKind;
  uint16_t offloadKind;
  uint32_t flags;
  uint64_t pairsOffset;
  uint64_t pairCount;
  uint64_t imageOffset;
  uint64_t imageSize;
};

struct Pair {
  uint64_t keyOffset;
  uint64_t valueOffset;
};

/// Bounds the work on a damaged record whose pairs all name one long string.
constexpr uint64_t MaxPairs = 1024;

Failure damaged(std::string what) {
  return {FailureKind::InvalidArgument, std::move(what)};
}

bool holds(std::string_view bytes, uint64_t offset, uint64_t size) {
  return offset <= bytes.size() && size <= bytes.size() - offset;
}

template <typename T>
T readAt(std::string_view bytes, uint64_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

std::optional<std::string_view> stringAt(std::string_view bytes,
                                         uint64_t offset) {
  size_t end = bytes.find('\0', offset);
  if (end == std::string_view::npos)
    return std::nullopt;
  return bytes.substr(offset, end - offset);
}

/// Takes one record off the front of `rest`.
Result<Record> takeRecord(std::string_view &rest) {
  if (!RecordMagic.starts_with(rest.substr(0, RecordMagic.size())))
    return damaged("it does not start with an OffloadBinary's magic number");
  if (rest.size() < sizeof(Header))
    return damaged("it is truncated, within its header");
  auto header = readAt<Header>(rest, 0);
  if (header.version != RecordVersion)
    return Failure{FailureKind::Incompatible,
                   "it has OffloadBinary version " +
                       std::to_string(header.version) +
                       ", and only version 1 is known"};
  if (header.size > rest.size())
    return damaged("it is truncated: it has " + std::to_string(rest.size()) +
                   " of its " + std::to_string(header.size) + " bytes");
  std::string_view bytes = rest.substr(0, header.size);
  if (header.entryOffset < sizeof header || header.entrySize < sizeof(Entry) ||
      !holds(bytes, header.entryOffset, header.entrySize))
    return damaged("its entry lies outside it");
  auto entry = readAt<Entry>(bytes, header.entryOffset);
  if (!holds(bytes, entry.imageOffset, entry.imageSize))
    return damaged("its image lies outside it");
  if (entry.pairCount > MaxPairs)
    return damaged("its string map has more than " + std::to_string(MaxPairs) +
                   " keys");
  if (!holds(bytes, entry.pairsOffset, entry.pairCount * sizeof(Pair)))
    return damaged("its string map lies outside it");

  Record record;
  record.imageKind = entry.imageKind;
  record.offloadKind = entry.offloadKind;
  record.image = bytes.substr(entry.imageOffset, entry.imageSize);
  record.strings.reserve(entry.pairCount);
  for (uint64_t i = 0; i < entry.pairCount; ++i) {
    auto pair = readAt<Pair>(bytes, entry.pairsOffset + i * sizeof(Pair));
    auto key = stringAt(bytes, pair.keyOffset);
    auto value = stringAt(bytes, pair.valueOffset);
    if (!key || !value)
      return damaged("one of its strings lies outside it");
    record.strings.emplace_back(*key, *value);
  }
  rest.remove_prefix(bytes.size());
  return record;
}

} // namespace

std::optional<std::string_view> Record::find(std::string_view key) const {
  for (const auto &[name, value] : strings)
    if (name == key)
      return value;
  return std::nullopt;
}

std::optional<uint64_t> Record::findNumber(std::string_view key) const {
  std::optional<std::string_view> text = find(key);
  if (!text)
    return std::nullopt;
  uint64_t number = UINT64_MAX;
  const char *end = text->end();
  return std::from_chars(text->begin(), end, number).ptr == end ? number
                                                                : UINT64_MAX;
}

Result<std::vector<Record>> readRecords(std::string_view package) {
  std::vector<Record> records;
  for (std::string_view rest = package; !rest.empty();) {
    uint64_t offset = package.size() - rest.size();
    Result<Record> record = takeRecord(rest);
    if (!record)
      return record.error().within("record " + std::to_string(records.size()) +
                                   " at byte " + std::to_string(offset));
    record->offset = offset;
    records.push_back(std::move(*record));
    // A linker may pad between the packages of two objects.
    rest.remove_prefix(std::min(rest.find_first_not_of('\0'), rest.size()));
  }
  return records;
}

std::string_view offloadKindName(uint16_t kind) {
  switch (kind) {
  case 1:
    return "openmp";
  case 2:
    return "cuda";
  case 3: // In LLVM 19. Later the kinds became bits.
  case 4:
    return "hip";
  case 8:
    return "sycl";
  default:
    return "none";
  }
}

} // namespace warpstack::package
