// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads a cubin. NVIDIA does not document the format; the numbers here are
// those that ptxas 12 and 13 write.
#include "tools/warpstack/package/image/Elf.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::support::endian;

namespace warpstack::package {
namespace {

/// In a symbol's st_other.
constexpr uint8_t EntryFlag = 0x10;
/// From this ELF ABI version on, the architecture is in the flags' second byte.
constexpr uint8_t NewFlagsVersion = 8;
/// The flag of sm_90a and its kin, before and after that. LLVM's name for it
/// means one or the other, by release.
constexpr uint32_t OldSpecificFlag = 0x800, NewSpecificFlag = 0x8;

enum Attribute : uint8_t {
  /// In .nv.compat.
  ArchSpecific = 0x09,
  /// In .nv.info: a symbol's index, and its stack bytes with its callees'.
  StackSize = 0x12,
  /// In .nv.info.KERNEL. The second form is for parameters beyond 4 KiB.
  Parameter = 0x17,
  LargeParameter = 0x45,
};

/// Each attribute has a form, a number and 16 bits: its value, or for one form
/// the length of the value that follows.
Error forEachAttribute(const ElfSection *section,
                       function_ref<void(uint8_t, StringRef)> action) {
  constexpr char SizedForm = 4;
  for (StringRef rest = section ? section->bytes : ""; !rest.empty();) {
    bool sized = rest.size() >= 4 && rest[0] == SizedForm;
    size_t length = 4 + (sized ? read16le(rest.data() + 2) : 0);
    if (length > rest.size())
      return createStringError("the cubin is corrupt: an attribute runs past "
                               "the end of " +
                               section->name);
    action(rest[1], rest.slice(sized ? 4 : 2, length));
    rest = rest.drop_front(length);
  }
  return Error::success();
}

Expected<std::string> readArch(const Elf &elf) {
  uint32_t flags = elf.header->e_flags;
  bool specific = flags & OldSpecificFlag;
  if (elf.header->e_ident[ELF::EI_ABIVERSION] >= NewFlagsVersion) {
    specific = flags & NewSpecificFlag;
    flags >>= 8;
    if (Error error = forEachAttribute(
            elf.findSection(".nv.compat"), [&](uint8_t kind, StringRef value) {
              specific |= kind == ArchSpecific && value.starts_with("\1");
            }))
      return error;
  }
  return "sm_" + std::to_string(flags & ELF::EF_CUDA_SM) +
         (specific ? "a" : "");
}

Error readParameters(const ElfSection *info, KernelInfo &kernel) {
  Error error = forEachAttribute(info, [&](uint8_t kind, StringRef value) {
    if ((kind != Parameter && kind != LargeParameter) || value.size() < 12)
      return;
    uint32_t last = read32le(value.data() + 8);
    kernel.arguments.push_back(
        {read16le(value.data() + 6),
         kind == Parameter ? last >> 18 : last & 0xffff});
  });
  sort(kernel.arguments, [](const Argument &a, const Argument &b) {
    return a.offset < b.offset;
  });
  return error;
}

} // namespace

Error readCubin(ImageReading &reading) {
  Image &image = reading.image;
  Expected<Elf> elf = Elf::open(image.bytes);
  if (!elf)
    return elf.takeError();
  image.triple = NvptxTriple;
  image.relocatable = elf->isRelocatable();
  if (Error error = readArch(*elf).moveInto(image.arch))
    return error;

  StringMap<const ElfSection *> infoOfKernel;
  for (const ElfSection &section : elf->sections)
    if (StringRef name = section.name; name.consume_front(".nv.info."))
      infoOfKernel[name] = &section;
  DenseMap<uint64_t, uint32_t> stackOfSymbol;
  if (Error error = forEachAttribute(
          elf->findSection(".nv.info"), [&](uint8_t kind, StringRef value) {
            if (kind == StackSize && value.size() >= 8)
              stackOfSymbol[read32le(value.data())] =
                  read32le(value.data() + 4);
          }))
    return error;

  for (auto [index, symbol] : enumerate(elf->symbols())) {
    if (!symbol.section || symbol.entry->getType() != ELF::STT_FUNC ||
        !(symbol.entry->st_other & EntryFlag))
      continue;
    KernelInfo kernel = {symbol.name};
    if (Error error = readParameters(infoOfKernel.lookup(symbol.name), kernel))
      return error;
    // All ones stands for a size that recursion leaves unknown.
    if (auto stack = stackOfSymbol.find(index);
        stack != stackOfSymbol.end() && stack->second != UINT32_MAX)
      kernel.hardwareStackBytes = stack->second;
    image.kernels.push_back(std::move(kernel));
  }
  elf->collectAbiVariables(reading);
  return Error::success();
}

} // namespace warpstack::package
