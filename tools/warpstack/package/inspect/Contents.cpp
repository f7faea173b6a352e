// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/inspect/Contents.h"

#include "entry-abi/Package.h"
#include "tools/warpstack/package/image/Elf.h"
#include "tools/warpstack/package/ir/Modules.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/DataExtractor.h"

using namespace llvm;

namespace warpstack::package {
namespace {

/// The container of HIP's code objects, from clang-offload-bundler.
constexpr StringLiteral BundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr StringLiteral CompressedBundleMagic = "CCOB";

class UnitReader {
public:
  UnitReader(Unit &unit, Storage &storage) : unit(unit), storage(storage) {}

  /// Returns the kind of file, which is empty if it is not known.
  Expected<StringRef> read(StringRef bytes) {
    auto as = [](StringRef kind, Error error) -> Expected<StringRef> {
      if (error)
        return error;
      return kind;
    };
    if (bytes.starts_with(RecordMagic))
      return as("package", addPackage(bytes));
    if (bytes.starts_with(BundleMagic) ||
        bytes.starts_with(CompressedBundleMagic))
      return as("bundle", addBundles(bytes));
    switch (Format format = identifyFormat(bytes)) {
    case Format::Unknown:
      return "";
    case Format::HostElf:
      return readHostFile(storage.aligned(bytes));
    case Format::Fatbin:
      return as(formatName(format), addFatbins(bytes));
    case Format::Bitcode:
      return as(formatName(format), addBitcode(bytes));
    default:
      return as(formatName(format), addImage(bytes));
    }
  }

private:
  Error addImage(StringRef bytes) {
    return describeImage(bytes, storage).moveInto(unit.images.emplace_back());
  }

  Error addRecord(Record &record) {
    std::optional<uint64_t> checksum = record.findNumber(abi::ChecksumKey);
    if (checksum && *checksum != crc32(arrayRefFromStringRef(record.image)))
      return createStringError("its image is corrupt: the checksum differs");
    if (Error error = addImage(record.image))
      return error;
    unit.images.back().record = std::move(record);
    return Error::success();
  }

  Error addPackage(StringRef bytes) {
    Result<std::vector<Record>> records = readRecords(bytes);
    if (!records)
      return createStringError(records.error().message);
    unit.images.reserve(unit.images.size() + records->size());
    for (auto [index, record] : enumerate(*records))
      if (Error error = addRecord(record))
        return within("record " + Twine(index) + " at byte " +
                          Twine(record.offset),
                      std::move(error));
    return Error::success();
  }

  /// A linker lays the fatbins of its objects end to end, with padding.
  Error addFatbins(StringRef rest) {
    while (!(rest = rest.ltrim('\0')).empty()) {
      Expected<uint64_t> size = fatbinSize(rest);
      Expected<Image> fatbin =
          size ? describeImage(rest.take_front(*size), storage)
               : size.takeError();
      if (!fatbin)
        return fatbin.takeError();
      append_range(unit.images, fatbin->parts);
      rest = rest.drop_front(*size);
    }
    return Error::success();
  }

  Error addBundles(StringRef rest) {
    while (!(rest = rest.ltrim('\0')).empty()) {
      if (!rest.starts_with(BundleMagic)) {
        Image &image = unit.images.emplace_back();
        image.bytes = rest;
        image.unreadReason = "it is a compressed bundle";
        break;
      }
      DataExtractor data(rest, /*IsLittleEndian=*/true, 8);
      DataExtractor::Cursor cursor(BundleMagic.size());
      std::vector<StringRef> members;
      uint64_t end = 0;
      for (uint64_t count = data.getU64(cursor); cursor && count > 0; --count) {
        uint64_t offset = data.getU64(cursor);
        uint64_t size = data.getU64(cursor);
        end = std::max(end, SaturatingAdd(offset, size));
        if (!data.getBytes(cursor, data.getU64(cursor)).starts_with("host"))
          members.push_back(rest.substr(offset, size));
      }
      end = std::max(end, cursor.tell());
      if (errorToBool(cursor.takeError()) || end > rest.size())
        return createStringError("the bundle is truncated or corrupt");
      for (StringRef member : members)
        if (Error error = addImage(member))
          return error;
      rest = rest.drop_front(end);
    }
    return Error::success();
  }

  Error addBitcode(StringRef bytes) {
    bytes = storage.aligned(bytes);
    Expected<std::string> triple = readTriple(bytes);
    if (!triple)
      return triple.takeError();
    for (StringRef device : {"nvptx", "amdgcn", "spir"})
      if (triple->starts_with(device))
        return addImage(bytes);
    if (std::optional<unsigned> release = newerProducer(bytes)) {
      unit.images.emplace_back().unreadReason =
          "host bitcode of LLVM " + std::to_string(*release) +
          " shows its images only once it is linked";
      return Error::success();
    }
    auto packages = packagesInBitcode(bytes, storage);
    if (!packages)
      return packages.takeError();
    for (StringRef package : *packages)
      if (Error error = addPackage(package))
        return error;
    return Error::success();
  }

  Error addSection(const ElfSection &section) {
    if (section.header->sh_type == ELF::SHT_LLVM_OFFLOADING ||
        section.name.starts_with(".llvm.offloading") ||
        section.name == abi::PrivatePackageSection)
      return addPackage(section.bytes.ltrim('\0'));
    if (section.name == ".nv_fatbin" || section.name == "__nv_relfatbin")
      return addFatbins(section.bytes);
    if (section.name == ".hip_fatbin")
      return addBundles(section.bytes);
    return Error::success();
  }

  Expected<StringRef> readHostFile(StringRef bytes) {
    Expected<Elf> elf = Elf::open(bytes);
    if (!elf)
      return elf.takeError();
    for (const ElfSection &section : elf->sections)
      if (Error error = addSection(section))
        return within("section " + section.name, std::move(error));
    unit.host.linked = !elf->isRelocatable();
    if (const ElfSection *comment = elf->findSection(".comment"))
      unit.host.linkedByLld =
          comment->bytes.split("Linker: ").second.contains("LLD");
    readClangEntries(*elf, unit.host);
    if (Error error = readGccImages(*elf, storage, unit.host, unit.images))
      return error;
    if (elf->isRelocatable())
      return "object";
    bool runs =
        elf->header->e_type == ELF::ET_EXEC || elf->findSection(".interp");
    return runs ? "executable" : "shared-library";
  }

  Unit &unit;
  Storage &storage;
};

Error readMember(const object::Archive::Child &child, Unit &unit,
                 Storage &storage) {
  Expected<MemoryBufferRef> buffer = child.getMemoryBufferRef();
  if (!buffer)
    return buffer.takeError();
  unit.member = buffer->getBufferIdentifier();
  StringRef bytes = buffer->getBuffer();
  // The members of a thin archive live only as long as its reader.
  if (child.getParent()->isThin())
    bytes = storage.copy(bytes);
  else if (bytes.size() >
           size_t(child.getParent()->getData().end() - bytes.begin()))
    return createStringError("the archive is truncated, within " + unit.member);
  return within("member " + unit.member,
                UnitReader(unit, storage).read(bytes).takeError());
}

Expected<Contents> readArchive(MemoryBufferRef buffer, Storage &storage) {
  auto archive = object::Archive::create(buffer);
  if (!archive)
    return archive.takeError();
  Contents contents = {"archive", {}};
  Error walk = Error::success();
  for (const object::Archive::Child &child : (*archive)->children(walk))
    if (Error error =
            readMember(child, contents.units.emplace_back(), storage)) {
      consumeError(std::move(walk));
      return error;
    }
  if (walk)
    return walk;
  return contents;
}

} // namespace

Expected<Contents> describeContents(MemoryBufferRef file, Storage &storage) {
  StringRef bytes = file.getBuffer();
  if (bytes.starts_with(object::ArchiveMagic) ||
      bytes.starts_with(object::ThinArchiveMagic))
    return readArchive(file, storage);
  Contents contents;
  if (Error error = UnitReader(contents.units.emplace_back(), storage)
                        .read(bytes)
                        .moveInto(contents.kind))
    return error;
  if (contents.kind.empty())
    return createStringError("it is not an ELF file, an archive, a package, a "
                             "fatbin, bitcode or PTX");
  return contents;
}

Expected<Contents> readContents(StringRef path, Storage &storage) {
  Expected<StringRef> bytes = storage.read(path);
  if (!bytes)
    return bytes.takeError();
  Expected<Contents> contents = describeContents({*bytes, path}, storage);
  if (!contents)
    return within(path, contents.takeError());
  return contents;
}

} // namespace warpstack::package
