// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The symbolizer, on LLVM's reader of DWARF.
#include "core/Symbolizer.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/DebugInfo/DWARF/DWARFDataExtractor.h"
#include "llvm/DebugInfo/DWARF/DWARFDebugLine.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;

namespace gpusim {
namespace {

using LineTable = DWARFDebugLine::LineTable;
constexpr auto wholePath =
    DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath;
constexpr uint8_t addressBytes = 8;

std::string spell(const std::string &file, uint32_t line) {
  return line == 0 ? "" : file + ":" + std::to_string(line);
}

/// The innermost first: a function, and those that it was inlined into.
DIInliningInfo framesAt(std::string_view file, uint64_t address) {
  auto object = expectedToOptional(
      object::ObjectFile::createObjectFile(MemoryBufferRef(file, "")));
  if (!object)
    return {};
  return DWARFContext::create(**object,
                              DWARFContext::ProcessDebugRelocations::Ignore,
                              nullptr, "", consumeError, consumeError)
      ->getInliningInfoForAddress({address},
                                  {wholePath, DINameKind::LinkageName});
}

std::string functionOfAddress(std::string_view file, uint64_t address) {
  DIInliningInfo frames = framesAt(file, address);
  if (frames.getNumberOfFrames() == 0)
    return {};
  const std::string &name =
      frames.getFrame(frames.getNumberOfFrames() - 1).FunctionName;
  return name == DILineInfo::BadString ? "" : name;
}

std::string placeOfAddress(std::string_view file, uint64_t address) {
  DIInliningInfo frames = framesAt(file, address);
  return frames.getNumberOfFrames() == 0
             ? ""
             : spell(frames.getFrame(0).FileName, frames.getFrame(0).Line);
}

/// No unit of .debug_info describes these tables.
std::vector<LineTable> readTables(StringRef section) {
  auto context = DWARFContext::create(
      StringMap<std::unique_ptr<MemoryBuffer>>(), addressBytes);
  DWARFDataExtractor bytes(section, /*IsLittleEndian=*/true, addressBytes);
  std::vector<LineTable> tables;
  for (DWARFDebugLine::SectionParser parser(bytes, *context,
                                            context->normal_units());
       !parser.done();)
    tables.push_back(parser.parseNext(consumeError, consumeError));
  return tables;
}

std::string fileOf(const LineTable &table, const DWARFDebugLine::Row &row) {
  std::string name;
  table.getFileNameByIndex(row.File, "", wholePath, name);
  return name;
}

/// Not every line has machine code of its own, so this takes the nearest.
std::optional<object::SectionedAddress> addressOf(const PtxLine &wanted,
                                                  StringRef section) {
  std::optional<object::SectionedAddress> address;
  uint32_t least = UINT32_MAX;
  for (const LineTable &table : readTables(section)) {
    for (const DWARFDebugLine::Row &row : table.Rows) {
      uint32_t distance = AbsoluteDifference(row.Line, wanted.line);
      if (row.Line >= wanted.first && row.Line <= wanted.last &&
          distance < least && !row.EndSequence &&
          fileOf(table, row) == wanted.section) {
        least = distance;
        address = row.Address;
      }
    }
  }
  return address;
}

std::string placeOfPtx(const CubinLines &lines, const PtxLine &wanted) {
  auto address = addressOf(wanted, lines.ptx);
  if (!address)
    return {};
  for (const LineTable &table : readTables(lines.source))
    if (uint32_t found = table.lookupAddress(*address);
        found != table.UnknownRowIndex)
      return spell(fileOf(table, table.Rows[found]), table.Rows[found].Line);
  return {};
}

} // namespace

extern "C" [[gnu::visibility("default")]] const Symbolizer gpusimSymbolizer{
    functionOfAddress, placeOfAddress, placeOfPtx};

} // namespace gpusim
