// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds the images in a GCC program. They are plain arrays with local names, so
// this looks for the descriptors that mkoffload writes:
//
//   nvptx: {{text, size}[] *, count, variables *, count, kernels *, count}
//   gcn:   {{size, bytes} *, count, kernels *, variable count}
//
// If a code object has a table of indirect functions, their count comes before
// that of the variables.
#include "tools/warpstack/package/host/HostFile.h"
#include "tools/warpstack/package/host/HostTables.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warpstack::package {
namespace {

constexpr uint64_t NvptxKernelBytes = 16;
constexpr uint64_t GcnKernelBytes = 32;

struct Descriptor {
  /// PTX objects with their NULs, or one code object.
  std::vector<StringRef> pieces;
  GccRegistration registration;
};

/// Reads an array whose elements start with a pointer to a name.
bool readNames(const HostFile &file, uint64_t array, uint64_t count,
               uint64_t stride, std::vector<StringRef> &names) {
  if (count * stride > file.bytesAt(array).size())
    return false;
  for (uint64_t i = 0; i < count; ++i)
    if (names.emplace_back(file.stringAt(file.pointerAt(array + i * stride)))
            .empty())
      return false;
  return true;
}

// Any number may happen to be an address, so these two check every field.

std::optional<Descriptor> matchNvptx(const HostFile &file, uint64_t address) {
  Descriptor found;
  uint64_t object = file.pointerAt(address);
  for (uint64_t left = file.numberAt(address + 8, 4); left > 0;
       --left, object += 16) {
    StringRef text = file.bytesAt(file.pointerAt(object));
    uint64_t size = file.numberAt(object + 8, 8);
    if (!text.starts_with("// BEGIN PREAMBLE") || size == 0 ||
        text.find('\0') + 1 != size)
      return std::nullopt;
    found.pieces.push_back(text.take_front(size));
  }
  found.registration.variables = file.numberAt(address + 24, 4);
  if (found.pieces.empty() ||
      !readNames(file, file.pointerAt(address + 32),
                 file.numberAt(address + 40, 4), NvptxKernelBytes,
                 found.registration.kernels))
    return std::nullopt;
  return found;
}

std::optional<Descriptor> matchGcn(const HostFile &file, uint64_t address) {
  uint64_t image = file.pointerAt(address);
  StringRef bytes = file.bytesAt(file.pointerAt(image + 8))
                        .take_front(file.numberAt(image, 8));
  std::vector<StringRef> kernels;
  if (!bytes.starts_with(ELF::ElfMagic) ||
      identifyFormat(bytes) != Format::CodeObject ||
      !readNames(file, file.pointerAt(address + 16),
                 file.numberAt(address + 8, 4), GcnKernelBytes, kernels) ||
      !is_contained(kernels, "_init_array"))
    return std::nullopt;
  // libgomp runs these itself.
  llvm::erase(kernels, "_init_array");
  llvm::erase(kernels, "_fini_array");
  uint64_t variables = bytes.contains(".offload_ind_func_table") ? 28 : 24;
  return Descriptor{{bytes},
                    {"", kernels, file.numberAt(address + variables, 4)}};
}

/// The address and length of a host table. A linker script may merge its
/// section into another, and stripping removes its symbols.
std::pair<uint64_t, uint64_t> findTable(const HostFile &file, StringRef section,
                                        StringRef first, StringRef last) {
  if (const ElfSection *table = file.elf.findSection(section))
    return {file.addressOf(*table), table->bytes.size()};
  uint64_t begin = file.findSymbol(first).value_or(0);
  uint64_t end = file.findSymbol(last).value_or(begin);
  return {begin, std::min<uint64_t>(end - begin, file.bytesAt(begin).size())};
}

void readHostTables(const HostFile &file, HostTables &tables) {
  std::unordered_map<uint64_t, StringRef> functions;
  for (const ElfSymbol &symbol : file.elf.symbols())
    if (symbol.section && symbol.entry->getType() == ELF::STT_FUNC)
      functions.emplace(file.addressOf(symbol), symbol.name);
  auto [table, bytes] =
      findTable(file, ".gnu.offload_funcs", "__offload_func_table",
                "__offload_funcs_end");
  for (uint64_t offset = 0; offset + 8 <= bytes; offset += 8)
    tables.gccKernels.push_back(functions[file.pointerAt(table + offset)]);
  tables.gccVariables = findTable(file, ".gnu.offload_vars",
                                  "__offload_var_table", "__offload_vars_end")
                            .second /
                        16;
}

Image unlinkedImage(const HostTables &tables) {
  Image image;
  image.format = Format::GccLto;
  image.unreadReason = "GCC compiles device code when it links";
  for (StringRef name : tables.gccKernels)
    image.kernels.push_back({name});
  return image;
}

} // namespace

Error readGccImages(const Elf &elf, Storage &storage, HostTables &tables,
                    std::vector<Image> &images) {
  bool unlinked = any_of(elf.sections, [](const ElfSection &section) {
    return section.name.starts_with(".gnu.offload_lto_");
  });
  if (!unlinked && !elf.findSection(".gnu.offload_funcs") &&
      !HostFile::mentions(elf, "GOMP_offload_register_ver"))
    return Error::success();
  HostFile file(elf);
  readHostTables(file, tables);
  if (unlinked && elf.isRelocatable())
    images.push_back(unlinkedImage(tables));

  std::vector<Descriptor> descriptors;
  file.forEachPointer([&](uint64_t address, uint64_t) {
    for (auto match : {matchNvptx, matchGcn})
      if (std::optional<Descriptor> found = match(file, address))
        descriptors.push_back(std::move(*found));
  });
  for (auto &[pieces, registration] : descriptors) {
    Image &image = images.emplace_back();
    if (Error error = describeImage(storage.copy(join(pieces, "")), storage)
                          .moveInto(image))
      return error;
    registration.arch = image.arch;
    tables.gccRegistrations.push_back(std::move(registration));
  }
  return Error::success();
}

} // namespace warpstack::package
