// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/inspect/Check.h"

#include "entry-abi/Package.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <map>

using namespace llvm;

namespace warpstack::package {
namespace {

using Names = std::vector<StringRef>;

std::string listKernels(ArrayRef<StringRef> names) {
  constexpr size_t Shown = 5;
  std::string list = (names.size() == 1 ? "kernel " : "kernels ") +
                     join(names.take_front(Shown), ", ");
  if (names.size() > Shown)
    list += " and " + std::to_string(names.size() - Shown) + " more";
  return list;
}

void addKernels(const Image &image, StringSet<> &names) {
  for (const KernelInfo &kernel : image.kernels)
    names.insert(kernel.name);
}

Names without(ArrayRef<StringRef> names, const StringSet<> &present) {
  Names rest;
  copy_if(names, std::back_inserter(rest),
          [&](StringRef name) { return !present.contains(name); });
  return rest;
}

bool isOpenMp(const Image &image) {
  return image.record && !image.record->find(abi::SymbolsKey) &&
         offloadKindName(image.record->offloadKind) == "openmp";
}

class Checker {
public:
  Checker(const Unit &unit, std::vector<Problem> &problems)
      : unit(unit), host(unit.host), problems(problems) {}

  void run() {
    for (const Image &image : unit.images)
      if (image.unreadReason.empty())
        checkDescriptions(image);
    for (const GccRegistration &registration : host.gccRegistrations)
      checkGcc(registration);
    // Otherwise -foffload=disable explains a table with no image.
    if (host.linked && host.linkedByLld && !host.gccKernels.empty() &&
        host.gccRegistrations.empty())
      add(Fault::NoGccImage, unmatched(host.gccKernels, {}),
          "the host has entries, and the file has no device image, since lld "
          "does not run GCC's offload compilers. Link with bfd or gold");
    checkOpenMp();
    checkCuda();
  }

private:
  void add(Fault fault, ArrayRef<StringRef> kernels, const Twine &message) {
    std::string text = unit.member.empty() ? "" : unit.member + ": ";
    if (!kernels.empty())
      text += listKernels(kernels) + ": ";
    problems.push_back(
        {fault, {kernels.begin(), kernels.end()}, text + message.str()});
  }

  /// Reports the kernels, if there are any.
  void blame(Fault fault, ArrayRef<StringRef> kernels, const Twine &message) {
    if (!kernels.empty())
      add(fault, kernels, message);
  }

  Names entriesWhere(function_ref<bool(const ClangEntry &)> wanted) const {
    Names names;
    for (const ClangEntry &entry : host.clangEntries)
      if (wanted(entry))
        names.push_back(entry.name);
    return names;
  }

  void checkDescriptions(const Image &image) {
    StringSet<> present;
    addKernels(image, present);
    Names listed = image.listedKernels;
    if (image.record)
      forEachItem(image.record->find(abi::SymbolsKey).value_or(""), '\n',
                  [&](StringRef name) { listed.push_back(name); });
    StringRef arch = image.labelledArch();
    blame(Fault::WrongDescription, without(listed, present),
          "listed for the " + arch +
              " image, and not in it; the image was probably changed after "
              "its table was written");

    Names all;
    Names mistagged;
    for (const KernelInfo &kernel : image.kernels) {
      all.push_back(kernel.name);
      if (kernel.tag && image.triple == NvptxTriple &&
          size_t{kernel.tag->ownArguments} + kernel.tag->appendedArguments !=
              kernel.arguments.size())
        mistagged.push_back(kernel.name);
    }
    blame(Fault::WrongDescription, mistagged,
          "the tag and the " + arch +
              " code give different numbers of arguments; two builds of the "
              "kernel were probably linked together");

    bool machineCode =
        image.format == Format::Cubin || image.format == Format::CodeObject;
    if (machineCode && arch != "generic" &&
        arch.split(':').first != StringRef(image.arch).split(':').first)
      add(Fault::WrongDescription, all,
          "an image labelled " + arch + " holds code for " + image.arch +
              "; the packager was probably given the wrong arch");
  }

  void checkGcc(const GccRegistration &device) {
    if (host.gccKernels.size() == device.kernels.size() &&
        host.gccVariables == device.variables)
      return;
    if (host.gccKernels.size() <= device.kernels.size() &&
        host.gccVariables <= device.variables)
      return add(Fault::HostTableDropped,
                 unmatched(device.kernels, host.gccKernels),
                 describeCounts(device) +
                     "; --gc-sections probably dropped GCC's host table. Link "
                     "through `warpstack cc`, or without that option");
    add(Fault::TablesDiffer, unmatched(host.gccKernels, device.kernels),
        describeCounts(device) +
            "; an object was probably compiled with another -foffload, or "
            "had its device code removed");
  }

  std::string describeCounts(const GccRegistration &device) const {
    return ("the host's table lists " + Twine(host.gccKernels.size()) +
            " where the " + device.arch + " image has " +
            Twine(device.kernels.size()) + " (variables: " +
            Twine(host.gccVariables) + " and " + Twine(device.variables) + ")")
        .str();
  }

  /// PTX has "$" where the host has ".".
  static Names unmatched(ArrayRef<StringRef> names,
                         ArrayRef<StringRef> others) {
    auto dotted = [](StringRef name) {
      std::string text = name.str();
      std::replace(text.begin(), text.end(), '$', '.');
      return text;
    };
    StringSet<> present = {""};
    for (StringRef name : others)
      present.insert(dotted(name));
    Names rest;
    copy_if(names, std::back_inserter(rest),
            [&](StringRef name) { return !present.contains(dotted(name)); });
    return rest;
  }

  /// A kernel with no entry is harmless: Clang links an archive's device code
  /// whether or not the host takes the member.
  void checkOpenMp() {
    // Which images cover each architecture; nothing if one cannot be read.
    std::map<StringRef, std::optional<StringSet<>>> kernelsOfArch;
    for (const Image &image : make_filter_range(unit.images, isOpenMp)) {
      StringRef arch = image.labelledArch();
      auto &kernels =
          kernelsOfArch
              .try_emplace(arch.empty() ? image.labelledTriple() : arch,
                           std::in_place)
              .first->second;
      // Bitcode for a CPU does not mark its kernels.
      if (!image.unreadReason.empty() ||
          (image.format == Format::Bitcode && image.triple != NvptxTriple &&
           image.triple != AmdgcnTriple))
        kernels.reset();
      if (kernels)
        addKernels(image, *kernels);
    }

    for (bool newLayout : {false, true})
      blame(Fault::MixedEntryLayouts, entriesWhere([&](const ClangEntry &e) {
              return e.leftOut && e.newLayout == newLayout;
            }),
            Twine("the host entry has the layout of Clang ") +
                (newLayout ? "20 and later" : "19 and earlier") +
                ", and the program registers only the other; objects from "
                "two releases of Clang were probably mixed. Compile and link "
                "with one release");

    Names entries = entriesWhere(
        [](const ClangEntry &entry) { return entry.openMp && !entry.leftOut; });
    if (host.linked && kernelsOfArch.empty())
      blame(Fault::NoImage, entries,
            "the host has an entry, and the file has no device image; it was "
            "probably linked wholly from archives, or without "
            "--offload-arch. Link through `warpstack cc` with --offload-arch");
    for (const auto &[arch, kernels] : kernelsOfArch)
      if (kernels)
        blame(Fault::KernelMissing, without(entries, *kernels),
              "the host has an entry, and the " + arch +
                  " image has no code; an archive or object was probably "
                  "compiled for another architecture. Rebuild it with "
                  "--offload-arch=" +
                  arch);
  }

  /// Each CUDA or HIP unit may have its own architectures, so any image counts.
  void checkCuda() {
    StringSet<> kernels;
    for (const Image &image : unit.images) {
      if (!image.unreadReason.empty())
        return;
      addKernels(image, kernels);
    }
    Names entries =
        entriesWhere([](const ClangEntry &entry) { return !entry.openMp; });
    if (host.linked)
      blame(Fault::KernelMissing, without(entries, kernels),
            "the host has an entry, and no image has code; objects compiled "
            "with -fgpu-rdc were probably linked without --offload-link");
  }

  const Unit &unit;
  const HostTables &host;
  std::vector<Problem> &problems;
};

} // namespace

StringRef faultName(Fault fault) {
  switch (fault) {
  case Fault::HostTableDropped:
    return "host-table-dropped";
  case Fault::NoImage:
  case Fault::NoGccImage:
    return "no-image";
  case Fault::KernelMissing:
    return "kernel-missing";
  case Fault::MixedEntryLayouts:
    return "mixed-entry-layouts";
  case Fault::TablesDiffer:
    return "tables-differ";
  case Fault::WrongDescription:
    break;
  }
  return "wrong-description";
}

std::vector<Problem> findProblems(const Contents &contents) {
  std::vector<Problem> problems;
  for (const Unit &unit : contents.units)
    Checker(unit, problems).run();
  return problems;
}

} // namespace warpstack::package
