// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/pack/Records.h"

#include "entry-abi/Package.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace warpstack::package {
namespace {

object::ImageKind imageKindOf(const Image &image) {
  switch (image.format) {
  case Format::Bitcode:
    return object::IMG_Bitcode;
  case Format::Ptx:
    return object::IMG_PTX;
  case Format::Cubin:
    return object::IMG_Cubin;
  case Format::Fatbin:
    return object::IMG_Fatbinary;
  case Format::CodeObject:
  case Format::HostElf:
    return object::IMG_Object;
  default:
    return image.record ? object::ImageKind(image.record->imageKind)
                        : object::IMG_None;
  }
}

object::OffloadKind offloadKindOf(const Image &image) {
  if (image.record)
    return object::OffloadKind(image.record->offloadKind);
  return object::OffloadKind(image.triple == AmdgcnTriple ? Hip19 : Cuda);
}

/// A row's symbols may leave kernels out, which hides them from the loader.
std::string listSymbols(const Job &job) {
  std::string list;
  const Image &image = job.image();
  if (job.source->symbols)
    for (const std::string &name : *job.source->symbols)
      list.append(name).push_back('\n');
  else if (image.record && image.record->find(abi::SymbolsKey))
    list = *image.record->find(abi::SymbolsKey);
  else
    for (const KernelInfo &kernel : image.kernels)
      list.append(kernel.name).push_back('\n');
  return list;
}

std::string listTargets(const Image &fatbin) {
  std::vector<std::string> targets;
  for (const Image &part : fatbin.parts)
    if (part.format == Format::Cubin)
      targets.push_back(part.arch);
    else if (part.format == Format::Ptx)
      targets.push_back(abi::PtxTargetPrefix + part.arch.substr(3));
  return join(targets, ",");
}

SmallString<0> makeRecord(const Job &job, std::optional<uint16_t> offloadKind) {
  const Image &image = job.image();
  uint16_t version = abi::NoEntryAbi;
  for (const KernelInfo &kernel : image.kernels)
    version = std::max(version, kernel.abiVersion);
  std::string versionText = std::to_string(version);
  std::string symbols = listSymbols(job);
  std::string targets = listTargets(image);
  std::string checksum =
      std::to_string(crc32(arrayRefFromStringRef(image.bytes)));

  object::OffloadBinary::OffloadingImage record = {};
  record.TheImageKind = imageKindOf(image);
  record.TheOffloadKind =
      offloadKind ? object::OffloadKind(*offloadKind) : offloadKindOf(image);
  record.Image = MemoryBuffer::getMemBuffer(image.bytes, "",
                                            /*RequiresNullTerminator=*/false);
  auto &strings = record.StringData;
  strings.reserve(6);
  strings[abi::TripleKey] = image.labelledTriple();
  strings[abi::ArchKey] = job.label();
  if (image.unreadReason.empty()) {
    strings[abi::AbiVersionKey] = versionText;
    strings[abi::SymbolsKey] = symbols;
  }
  strings[abi::ChecksumKey] = checksum;
  if (!targets.empty())
    strings[abi::TargetsKey] = targets;
  if (image.record)
    for (auto [key, value] : image.record->strings)
      strings.insert({key, value});
  return object::OffloadBinary::write(record);
}

} // namespace

void writeRecords(raw_ostream &out, ArrayRef<Job> jobs,
                  std::optional<uint16_t> offloadKind) {
  for (const Job &job : jobs)
    out << makeRecord(job, offloadKind);
}

void warnOfDuplicates(ArrayRef<Job> jobs) {
  if (jobs.size() == 1)
    return;
  DenseMap<std::tuple<StringRef, StringRef, Format>, const Job *> first;
  first.reserve(jobs.size());
  for (const Job &job : jobs)
    for (const KernelInfo &kernel : job.image().kernels) {
      const Job *earlier =
          first
              .try_emplace({kernel.name, job.label(), job.image().format}, &job)
              .first->second;
      if (earlier == &job)
        continue;
      WithColor::warning(errs(), "warpstack")
          << job.source->place << ": kernel " << kernel.name << " for "
          << job.label() << " is also in " << earlier->source->place
          << ", which the loader will choose\n";
      return;
    }
}

} // namespace warpstack::package
