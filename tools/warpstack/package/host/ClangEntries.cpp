// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads the tables in which Clang lists a program's kernels for the host.
#include "tools/warpstack/package/host/HostFile.h"
#include "tools/warpstack/package/host/HostTables.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace warpstack::package {
namespace {

/// The size of an entry, and the offsets of its fields.
struct Layout {
  unsigned bytes, name, size, flags;
};
constexpr Layout OldLayout = {32, 8, 16, 24};
constexpr Layout NewLayout = {56, 24, 32, 12};
/// Only the new layout names the language; the old has a section for each.
constexpr unsigned KindOffset = 10;
/// Marks an OpenMP entry that only carries `requires` clauses.
constexpr uint64_t RequiresFlag = 0x10;

const Layout *layoutOf(const ElfSection &section) {
  if (section.name == "llvm_offload_entries")
    return &NewLayout;
  for (StringRef name : {"omp_offloading_entries", "cuda_offloading_entries",
                         "hip_offloading_entries"})
    if (section.name == name)
      return &OldLayout;
  return nullptr;
}

/// The range of entries that goes to libomptarget, which is handed a record
/// {image start, image end, entries begin, entries end} for each image.
std::optional<std::pair<uint64_t, uint64_t>>
registeredRange(const HostFile &file) {
  const ElfSection *images = file.elf.findSection(".llvm.offloading");
  if (!images || file.elf.isRelocatable())
    return std::nullopt;
  auto within = [&](uint64_t address, const ElfSection &section) {
    return address - file.addressOf(section) <= section.bytes.size();
  };
  std::optional<std::pair<uint64_t, uint64_t>> range;
  file.forEachPointer([&](uint64_t address, uint64_t start) {
    if (range || !within(start, *images) ||
        !within(file.pointerAt(address + 8), *images))
      return;
    uint64_t begin = file.pointerAt(address + 16);
    uint64_t end = file.pointerAt(address + 24);
    // A linker may drop a section that is empty.
    if ((begin == end && begin != 0 && !within(begin, *images)) ||
        any_of(file.elf.sections, [&](const ElfSection &section) {
          return layoutOf(section) && within(begin, section) &&
                 within(end, section);
        }))
      range = {begin, end};
  });
  return range;
}

} // namespace

void readClangEntries(const Elf &elf, HostTables &tables) {
  if (none_of(elf.sections, layoutOf))
    return;
  HostFile file(elf);
  auto registered = registeredRange(file);
  for (const ElfSection &section : elf.sections) {
    const Layout *layout = layoutOf(section);
    for (uint64_t i = 0; layout && i < section.bytes.size() / layout->bytes;
         ++i) {
      uint64_t address = file.addressOf(section) + i * layout->bytes;
      ClangEntry entry = {
          file.stringAt(file.pointerAt(address + layout->name))};
      entry.newLayout = layout == &NewLayout;
      entry.openMp = entry.newLayout ? offloadKindName(file.numberAt(
                                           address + KindOffset, 2)) == "openmp"
                                     : section.name.starts_with("omp");
      entry.leftOut =
          entry.openMp && registered &&
          (address < registered->first || address >= registered->second);
      bool isVariable = file.numberAt(address + layout->size, 8) != 0;
      uint64_t flags = file.numberAt(address + layout->flags, 4);
      if (!isVariable && !entry.name.empty() &&
          !(entry.openMp ? flags & RequiresFlag : flags))
        tables.clangEntries.push_back(entry);
    }
  }
}

} // namespace warpstack::package
