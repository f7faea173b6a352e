// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/package/Catalog.h"

#include "entry-abi/Entry.h"
#include "entry-abi/Package.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <set>

namespace warpstack::package {
namespace {

/// LLVM's packager goes by a file's extension, and gives PTX no kind.
ImageKind kindOf(const Record &record) {
  if (record.imageKind != ImageKind::None)
    return record.imageKind;
  if (record.image.starts_with("\177ELF"))
    return ImageKind::Object;
  if (record.image.starts_with("BC"))
    return ImageKind::Bitcode;
  uint32_t magic = 0;
  record.image.copy(reinterpret_cast<char *>(&magic), sizeof magic);
  return magic == FatbinMagic ? ImageKind::Fatbin : ImageKind::Ptx;
}

uint64_t abiVersionOf(const Record &record) {
  return record.findNumber(abi::AbiVersionKey).value_or(abi::NoEntryAbi);
}

std::string describe(const Record &record) {
  std::string text(record.find(abi::TargetsKey)
                       .value_or(record.find(abi::ArchKey).value_or("")));
  if (text.empty())
    text = "unnamed architecture";
  if (kindOf(record) == ImageKind::Ptx)
    text += " PTX";
  else if (kindOf(record) == ImageKind::Bitcode)
    text += " bitcode";
  else if (kindOf(record) == ImageKind::Fatbin)
    text += " fatbin";
  else
    text += text.starts_with("sm_") ? " cubin" : " code object";
  if (uint64_t version = abiVersionOf(record); version > abi::CurrentVersion)
    text += " with entry ABI version " + std::to_string(version) +
            " (this runtime knows up to " +
            std::to_string(abi::CurrentVersion) + ")";
  return text;
}

std::string listSome(const std::set<std::string> &items) {
  constexpr size_t Shown = 12;
  std::string list;
  size_t count = 0;
  for (const std::string &item : items)
    if (count++ < Shown)
      list += (list.empty() ? "" : ", ") + item;
  if (count > Shown)
    list += " and " + std::to_string(count - Shown) + " more";
  return list.empty() ? "none" : list;
}

uint32_t crc32(std::string_view bytes) {
  static constexpr auto Table = [] {
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < table.size(); ++byte) {
      table[byte] = byte;
      for (int bit = 0; bit < 8; ++bit)
        table[byte] = (table[byte] >> 1) ^ (table[byte] & 1 ? 0xedb88320 : 0);
    }
    return table;
  }();
  uint32_t crc = ~0U;
  for (unsigned char byte : bytes)
    crc = (crc >> 8) ^ Table[(crc ^ byte) & 0xff];
  return ~crc;
}

} // namespace

std::optional<Rank> Catalog::rankOf(const Record &record) const {
  if (abiVersionOf(record) > abi::CurrentVersion)
    return std::nullopt;
  std::string_view arch = record.find(abi::ArchKey).value_or("");
  switch (kindOf(record)) {
  case ImageKind::Object:
  case ImageKind::Cubin:
    return rankMachineCode(arch, device);
  case ImageKind::Ptx:
    // With no architecture named, only the driver can tell.
    return rankPtx(arch.empty() || arch == "generic" ? "sm_0" : arch, device);
  case ImageKind::Fatbin:
    break;
  default:
    return std::nullopt;
  }

  std::optional<std::string_view> targets = record.find(abi::TargetsKey);
  if (!targets)
    return std::max(rankMachineCode(arch, device), rankPtx(arch, device));
  std::optional<Rank> rank;
  forEachItem(*targets, ',', [&](std::string_view target) {
    constexpr std::string_view Prefix = abi::PtxTargetPrefix;
    rank = std::max(
        rank,
        target.starts_with(Prefix)
            ? rankPtx("sm_" + std::string(target.substr(Prefix.size())), device)
            : rankMachineCode(target, device));
  });
  return rank;
}

Status Catalog::add(uint64_t package, std::string_view bytes) {
  Result<std::vector<Record>> records = readRecords(bytes);
  WARPSTACK_TRY(records);
  for (Record &record : *records) {
    size_t index = images.size();
    std::optional<Rank> rank = rankOf(record);
    std::optional<std::string_view> symbols = record.find(abi::SymbolsKey);
    images.push_back({package, std::move(record), rank});
    if (rank && !symbols)
      unlisted.push_back(index);
    // The first of equals wins, so kernels that share an image agree on it.
    if (rank && symbols)
      forEachItem(*symbols, '\n', [&](std::string_view name) {
        size_t &chosen = best.try_emplace(name, index).first->second;
        if (rank > images[chosen].rank)
          chosen = index;
      });
  }
  std::stable_sort(unlisted.begin(), unlisted.end(), [&](size_t a, size_t b) {
    return images[a].rank > images[b].rank;
  });
  return {};
}

const Catalog::Image *Catalog::candidate(std::string_view kernel,
                                         size_t index) const {
  if (auto found = best.find(kernel); found != best.end())
    return index == 0 ? &images[found->second] : nullptr;
  return index < unlisted.size() ? &images[unlisted[index]] : nullptr;
}

Failure Catalog::explainMiss(std::string_view kernel) const {
  std::set<std::string> kernels;
  std::set<std::string> all;
  std::set<std::string> withKernel;
  for (const Image &image : images) {
    std::string description = describe(image.record);
    all.insert(description);
    forEachItem(image.record.find(abi::SymbolsKey).value_or(""), '\n',
                [&](std::string_view name) {
                  kernels.emplace(name);
                  if (name == kernel)
                    withKernel.insert(description);
                });
  }
  std::string name(kernel);
  if (images.empty())
    return {FailureKind::NotFound,
            "no kernel " + name +
                ": the program has no package. Link the object that `warpstack "
                "pack` writes; from an archive, it takes --whole-archive"};
  bool anyUsable = std::ranges::any_of(
      images, [](const Image &image) { return image.rank.has_value(); });
  if (withKernel.empty() && (anyUsable || !kernels.empty()))
    return {FailureKind::NotFound,
            "no kernel " + name + ": the package lists the kernels " +
                listSome(kernels) + ", in images for " + listSome(all)};
  return {FailureKind::Incompatible,
          "no image of kernel " + name + " suits the device: the package has " +
              listSome(withKernel.empty() ? all : withKernel) +
              ", and the device is " + device +
              (device.starts_with("sm_")
                   ? ", which needs a cubin of the same major version or PTX, "
                     "neither newer than itself"
                   : "") +
              ". Pack it with --arch=" + device};
}

Status verifyChecksum(const Record &record) {
  std::optional<uint64_t> checksum = record.findNumber(abi::ChecksumKey);
  if (!checksum || *checksum == crc32(record.image))
    return {};
  return Failure{FailureKind::InvalidArgument,
                 "the image of the record at byte " +
                     std::to_string(record.offset) +
                     " is corrupt: the checksum differs"};
}

} // namespace warpstack::package
