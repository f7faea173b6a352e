// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "passes/entries/Tags.h"

#include "entry-abi/BlockContext.h"
#include "entry-abi/SegmentPool.h"
#include "entry-abi/SymbolTable.h"
#include "entry-abi/Tag.h"
#include "entry-abi/llvm/KernelArguments.h"
#include "passes/clang/Languages.h"
#include "passes/entries/KernelEntry.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <bit>

using namespace llvm;

namespace warpstack {
namespace {

static_assert(std::endian::native == std::endian::little,
              "records are written as they lie in memory");

template <typename Record>
StringRef bytesOf(const Record &record) {
  return {reinterpret_cast<const char *>(&record), sizeof record};
}

uint64_t argumentBytes(const Function &kernel) {
  uint64_t end = 0;
  for (const Argument &argument : kernel.args()) {
    auto [bytes, alignment] = placeOf(argument);
    end = alignTo(end, alignment) + bytes;
  }
  return end;
}

abi::Tag makeTag(const Function &kernel, const Reach &reach,
                 const Target &target) {
  abi::Tag tag;
  tag.ownArguments = kernel.arg_size();
  tag.ownArgumentBytes = argumentBytes(kernel);
  if (!needsEntry(reach))
    return tag;
  auto bit = [](bool isSet, uint32_t value) { return isSet ? value : 0; };
  tag.appendedArguments = abi::AppendedArgumentCount;
  tag.requirements =
      target.entryRequirements(kernel) |
      bit(reach.endsThread, abi::SlotPerBlock) |
      bit(reach.usesFiles, abi::FileService) | bit(reach.usesHeap, abi::Heap) |
      bit(kernel.hasFnAttribute(HipAttribute), abi::ArgumentsBefore);
  tag.traits =
      bit(reach.isUnbounded, abi::Unbounded) |
      bit(reach.recurses, abi::Recursive) |
      bit(reach.meetsGuard,
          abi::GuardsHardwareStack | abi::RecursesOnHardware) |
      bit(!needsBlockContext(reach), abi::NeedsNoBlockContext) |
      bit(reach.isUnbounded, abi::Grows) |
      bit(reach.callsOtherUnits, abi::CallsOtherUnits) |
      bit(reach.usesFiles && !reach.callsOtherUnits, abi::AsksForFileAnnex) |
      abi::LeavesGaps | bit(reach.interleaves(), abi::Interleaved);
  tag.knownStackBytes = reach.knownBytes;
  tag.reservedStackBytes = abi::GapBytes + recordBytes(reach);
  // NVIDIA's images tell the runtime their real frames, and AMD's do not.
  constexpr uint64_t Trips = 64, UsualBytes = 16 << 10, MostBytes = 64 << 10;
  if (tag.requirements & abi::GroupContext)
    tag.extraHardwareStackBytes =
        std::clamp(Trips * reach.tripBytes, UsualBytes, MostBytes) - UsualBytes;
  return tag;
}

} // namespace

bool hasTag(const Function &kernel) {
  return kernel.getParent()->getNamedGlobal(
      (abi::TagPrefix + kernel.getName()).str());
}

void TagWriter::define(const Twine &name, StringRef bytes,
                       GlobalValue::LinkageTypes linkage) {
  Constant *value =
      ConstantDataArray::getString(module.getContext(), bytes, false);
  auto *record = new GlobalVariable(
      module, value->getType(), /*isConstant=*/true, linkage, value, name,
      nullptr, GlobalValue::NotThreadLocal, GlobalAddressSpace);
  record->setAlignment(Align(8));
  record->setVisibility(GlobalValue::ProtectedVisibility);
  records.push_back(record);
}

void TagWriter::add(Function &kernel, const Reach &reach) {
  // Clang hides a plain C kernel for AMDGCN, and no runtime could then find it.
  if (kernel.hasHiddenVisibility())
    kernel.setVisibility(GlobalValue::ProtectedVisibility);
  // Where units may each define the kernel, they may each define its tag.
  define(abi::TagPrefix + kernel.getName(),
         bytesOf(makeTag(kernel, reach, target)),
         kernel.hasExternalLinkage() ? GlobalValue::ExternalLinkage
                                     : GlobalValue::WeakODRLinkage);
  names.append(kernel.getName()).push_back('\0');
}

void TagWriter::finish() {
  if (records.empty())
    return;
  abi::SymbolTableHeader header;
  header.count = records.size();
  header.nameBytes = names.size();
  // Named after its contents, so the output is reproducible and equal tables
  // merge.
  define(abi::SymbolTablePrefix + utohexstr(xxh3_64bits(names), true, 16),
         bytesOf(header).str() + names, GlobalValue::WeakODRLinkage);
  appendToUsed(module, records);
}

} // namespace warpstack
