// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads an AMD code object, through the notes that LLVM's AMDGPUUsage
// describes. LLVM writes one note for all kernels, and GCC one for each.
#include "entry-abi/AmdProcessors.h"
#include "tools/warpstack/package/Guard.h"
#include "tools/warpstack/package/image/Elf.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::support::endian;

namespace warpstack::package {
namespace {

/// LLVM's own function for this is undefined on a number that it does not know.
std::string processorOf(uint32_t flags) {
  if (std::string_view name = abi::amdProcessorOf(flags); !name.empty())
    return std::string(name);
  return "unknown-0x" +
         utohexstr(flags & ELF::EF_AMDGPU_MACH, /*LowerCase=*/true);
}

/// The value under `key`, if `map` is a map that has one of that type.
msgpack::DocNode *member(msgpack::DocNode &map, StringRef key,
                         msgpack::Type type) {
  if (map.isEmpty() || !map.isMap())
    return nullptr;
  auto found = map.getMap().find(key);
  bool usable = found != map.getMap().end() && !found->second.isEmpty() &&
                found->second.getKind() == type;
  return usable ? &found->second : nullptr;
}

StringRef text(msgpack::DocNode &map, StringRef key) {
  msgpack::DocNode *node = member(map, key, msgpack::Type::String);
  return node ? node->getString() : "";
}

uint64_t number(msgpack::DocNode &map, StringRef key) {
  msgpack::DocNode *node = member(map, key, msgpack::Type::UInt);
  return node ? node->getUInt() : 0;
}

KernelInfo readKernel(msgpack::DocNode &node) {
  KernelInfo kernel = {text(node, ".name")};
  kernel.hardwareStackBytes = number(node, ".private_segment_fixed_size");
  if (msgpack::DocNode *list = member(node, ".args", msgpack::Type::Array))
    for (msgpack::DocNode &argument : list->getArray())
      if (!text(argument, ".value_kind").starts_with("hidden_"))
        kernel.arguments.push_back(
            {number(argument, ".offset"), number(argument, ".size")});
  // GCC gives only their size, and passes one pointer.
  if (uint64_t size = number(node, ".kernarg_segment_size");
      size != 0 && !member(node, ".args", msgpack::Type::Array))
    kernel.arguments.push_back({0, size});
  return kernel;
}

Error readMetadata(StringRef blob, Image &image) {
  constexpr StringLiteral Corrupt = "the code object's metadata is corrupt";
  return guarded(Corrupt, [&]() -> Error {
    msgpack::Document document;
    if (!document.readFromBlob(blob, /*Multi=*/false))
      return createStringError(Corrupt);
    msgpack::DocNode &root = document.getRoot();
    if (StringRef arch = text(root, "amdhsa.target").split("--").second;
        !arch.empty())
      image.arch = arch;
    if (auto *kernels = member(root, "amdhsa.kernels", msgpack::Type::Array))
      for (msgpack::DocNode &node : kernels->getArray())
        if (image.kernels.emplace_back(readKernel(node)).name.empty())
          return createStringError(Corrupt + ": a kernel has no name");
    return Error::success();
  });
}

Error readNotes(StringRef rest, Image &image) {
  constexpr uint64_t HeaderBytes = sizeof(ELF::Elf64_Nhdr);
  while (rest.size() >= HeaderBytes) {
    uint64_t start = HeaderBytes + alignTo(read32le(rest.data()), 4);
    uint64_t size = read32le(rest.data() + 4);
    if (start + size > rest.size())
      return createStringError("the code object is corrupt: a note runs past "
                               "the end of its section");
    if (read32le(rest.data() + 8) == ELF::NT_AMDGPU_METADATA)
      if (Error error = readMetadata(rest.substr(start, size), image))
        return error;
    rest = rest.substr(start + alignTo(size, 4));
  }
  return Error::success();
}

} // namespace

Error readCodeObject(ImageReading &reading) {
  Image &image = reading.image;
  Expected<Elf> elf = Elf::open(image.bytes);
  if (!elf)
    return elf.takeError();
  image.triple = AmdgcnTriple;
  image.arch = processorOf(elf->header->e_flags);
  image.relocatable = elf->isRelocatable();
  for (const ElfSection &section : elf->sections)
    if (section.header->sh_type == ELF::SHT_NOTE)
      if (Error error = readNotes(section.bytes, image))
        return error;
  elf->collectAbiVariables(reading);
  return Error::success();
}

} // namespace warpstack::package
