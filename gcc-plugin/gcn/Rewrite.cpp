// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/gcn/Rewrite.h"

#include "gcc-plugin/frames/UnitCalls.h"
#include "gcc-plugin/gcn/Constructors.h"
#include "gcc-plugin/gcn/Entry.h"
#include "gcc-plugin/gcn/Gangs.h"
#include "gcc-plugin/gcn/Growth.h"
#include "gcc-plugin/gcn/Layout.h"
#include "gcc-plugin/gcn/Support.h"
#include "gcc-plugin/gcn/Teams.h"

#include <algorithm>
#include <filesystem>

namespace warpstack::gcc::gcn {
namespace {

bool callsFortranLibrary(const std::set<std::string> &callees) {
  return std::ranges::any_of(callees, [](const std::string &name) {
    return name.starts_with("_gfortran_");
  });
}

/// A processor other than the default has a folder of its own.
Measures measureLibrariesOf(const Unit &unit) {
  if (unit.options.library)
    return {};
  std::string folder = unit.options.libraryFolder;
  std::error_code ignored;
  if (std::string own = folder + "/" + unit.options.processor;
      std::filesystem::is_directory(own, ignored))
    folder = own;
  auto mentionsFortran = [](const EmittedFunction &function) {
    return function.assembly.find(" _gfortran_") != std::string::npos;
  };
  return measureLibraries(
      folder, std::ranges::any_of(unit.functions, mentionsFortran) ||
                  callsFortranLibrary(unit.addressedFunctions));
}

class Rewriter {
public:
  Rewriter(const Unit &unit, const Target &target, std::vector<Function> parsed)
      : unit(unit), target(target), functions(std::move(parsed)), calls(unit),
        checks(unit, target.convention) {}

  std::string run() {
    for (size_t index = 0; index < functions.size(); ++index)
      calls.name(index, functions[index].name);
    for (size_t index = 0; index < functions.size(); ++index)
      findCalls(index);
    needs = findStackNeeds(calls.graph);
    if (target.options.tagged())
      chooseGrowth();

    // The text keeps its order, since each part relies on the current section.
    std::string text;
    for (size_t index = 0; index < functions.size(); ++index) {
      Function &function = functions[index];
      std::string prologue =
          function.isKernel() ? enterKernel(index) : writePrologue(function);
      checks.checkAllocations(function);
      bool hasEntry = function.isKernel() && !prologue.empty();
      if (function.grows && !unit.options.library)
        releaseAtEnds(function);
      if (hasEntry && target.sharesSlots())
        leaveSlotAtEnds(function);
      text +=
          function.source->precedingText + printFunction(function, prologue);
    }
    text += unit.closingText + checks.definitions(calls) +
            writeGrowthSupport(target, functions);
    if (unit.options.library)
      return text;
    text += enterPrebuiltKernels();
    text += tags + writeSupport(target);
    if (!kernels.empty())
      text += defineConstant(symbolTableRecord(kernels), /*global=*/true);
    return text;
  }

private:
  /// Every call goes through a register, so a function is taken to call all
  /// that it takes the address of.
  void findCalls(size_t caller) {
    const Function &function = functions[caller];
    for (const Line &line : function.body) {
      std::string symbol(line.addressedSymbol());
      if (!symbol.empty() &&
          !calls.addOutlinedCall(caller, symbol,
                                 target.libraries.callbackBytes))
        calls.addCall(caller, symbol);
    }
    if (function.source->callsPointer)
      calls.addPointerCall(caller);
    calls.graph[caller].frameBytes = function.frameBytes;
    calls.graph[caller].unbounded |= function.has(AllocationMark);
  }

  void chooseGrowth() {
    std::vector<bool> grows = calls.findGrowing();
    for (size_t index = 0; index < functions.size(); ++index)
      functions[index].grows = grows[index];
  }

  std::string writePrologue(Function &function) {
    const EmittedFunction &source = *function.source;
    bool needsCheck = function.frameBytes != 0 || source.copiesForTask();
    return needsCheck && !source.mayUseRedZone ? checks.checkFrame(function)
                                               : "";
  }

  uint64_t redZoneFor(size_t kernel, const std::set<std::string> &reached) {
    if (callsFortranLibrary(reached))
      return target.libraries.fortranChainBytes;
    // A bound rules out a call through a pointer.
    return reached.empty() && !needs[kernel].unbounded
               ? 0
               : target.libraries.chainBytes;
  }

  abi::Tag tagFor(const StackNeed &need, const std::set<std::string> &reached,
                  uint64_t reserved) {
    abi::Tag tag = stackTag(need, reserved);
    tag.requirements |=
        abi::WideWarps | abi::StacksGrowUp | abi::ArgumentsByAddress;
    if (!unit.options.openMp)
      tag.requirements =
          (tag.requirements & ~abi::SlotPerBlock) | abi::FixedGrid;
    if (callsFileLibrary(reached)) {
      tag.requirements |= abi::FileService;
      tag.traits |= abi::AsksForFileAnnex;
    }
    if (callsHeap(reached))
      tag.requirements |= abi::Heap;
    tag.traits |= abi::MayOverlap;
    if (callsUsersLibrary(unit, reached))
      tag.traits |= abi::CallsOtherUnits;
    return tag;
  }

  std::string enterKernel(size_t index) {
    Function &kernel = functions[index];
    std::set<std::string> reached = calls.externalReachedFrom({index});
    uint64_t reserved =
        reservedBytes(target.libraries, redZoneFor(index, reached)) +
        (kernel.grows ? GrowthBytes : 0);

    abi::Tag tag = plainTag();
    std::string entry;
    if (unit.options.separatesTeams())
      giveControls(kernel, chooseControls(unit, reached));
    if (kernel.frameBytes != 0 || kernel.has(AllocationMark) ||
        kernel.has("s_swappc_b64")) {
      entry = writeEntry(target, kernel, needs[index], reserved, checks);
      if (target.options.tagged())
        tag = tagFor(needs[index], reached, reserved);
    }
    kernels.push_back(kernel.name);
    if (unit.options.tagged())
      tags += defineConstant(tagRecord(kernel.name, tag), /*global=*/true);
    return entry;
  }

  /// Any function but a kernel may be a constructor or a destructor.
  std::string enterPrebuiltKernels() {
    uint64_t reserved =
        reservedBytes(target.libraries, target.libraries.fortranChainBytes);
    bool fromLaunch = target.options.tagged() &&
                      !target.convention.sizesStockStack &&
                      hasStaticObjects(unit);
    if (fromLaunch) {
      StackNeed need = {.unbounded = true};
      std::vector<size_t> roots;
      for (size_t index = 0; index < functions.size(); ++index)
        if (!functions[index].isKernel() &&
            !functions[index].source->outlined) {
          roots.push_back(index);
          need.knownBytes = std::max(need.knownBytes, needs[index].knownBytes);
        }
      abi::Tag tag = tagFor(need, calls.externalReachedFrom(roots), reserved);
      // Their ends are not ours, so they could not give segments back.
      tag.traits &= ~abi::Grows;
      for (const char *kernel : PrebuiltKernels) {
        kernels.emplace_back(kernel);
        tags += defineConstant(tagRecord(kernel, tag), /*global=*/true);
      }
    }
    return adoptPrebuiltKernels(target, reserved, fromLaunch);
  }

  const Unit &unit;
  const Target &target;
  std::vector<Function> functions;
  UnitCalls calls;
  Checks checks;
  std::vector<StackNeed> needs;
  std::vector<std::string> kernels;
  std::string tags;
};

} // namespace

std::string rewriteUnit(const Unit &unit) {
  auto functions = parseAll(unit, parseFunction);
  if (!functions)
    return "";
  Target target = {unit.options,
                   releases::gccHasGlobalAmdStacks(unit.options.release)
                       ? globalStackConvention()
                       : privateSegmentConvention(),
                   measureLibrariesOf(unit)};
  if (target.libraries.failure.empty())
    return Rewriter(unit, target, std::move(*functions)).run();
  reportUnitError("cannot measure the stack that GCC's libraries take: " +
                  target.libraries.failure);
  return "";
}

} // namespace warpstack::gcc::gcn
