// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/pack/Sources.h"

#include "tools/warpstack/package/inspect/Contents.h"
#include "tools/warpstack/package/ir/Modules.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace warpstack::package {
namespace {

Error addFile(StringRef path, StringRef bytes, Storage &storage,
              std::vector<Source> &sources) {
  Format format = identifyFormat(bytes);
  if (format == Format::Bitcode ||
      (format == Format::Unknown && path.ends_with(".ll"))) {
    Image &image = sources.emplace_back(Source{path.str(), path.str()}).image;
    image.format = Format::Bitcode;
    image.bytes = storage.aligned(bytes);
    return readTriple(image.bytes).moveInto(image.triple);
  }
  if (format != Format::Unknown && format != Format::HostElf)
    return describeImage(bytes, storage)
        .moveInto(sources.emplace_back(Source{path.str(), path.str()}).image);

  Expected<Contents> contents = describeContents({bytes, path}, storage);
  if (!contents)
    return contents.takeError();
  size_t before = sources.size();
  for (Unit &unit : contents->units)
    for (Image &image : unit.images) {
      if (image.bytes.empty() ||
          (image.format == Format::Unknown && !image.record))
        return createStringError("it has no image to pack: " +
                                 image.unreadReason);
      sources.push_back({path.str(), "", std::move(image)});
    }
  if (sources.size() == before)
    return createStringError("it has no device image");
  return Error::success();
}

Error addRow(StringRef tablePath, const FileTable &table,
             const FileTable::Row &row, Storage &storage,
             std::vector<Source> &sources) {
  Source model = {"", "", {}, table.cell(row, ArchColumn).str()};
  std::string path;
  for (auto [title, cell] : zip(table.titles, row.cells)) {
    auto is = [&](StringRef name) { return name.equals_insensitive(title); };
    if (cell.empty() || is(ArchColumn))
      continue;
    std::optional<std::string> file;
    Error missing = resolveCell(tablePath, cell).moveInto(file);
    if (missing && (is(CodeColumn) || is(SymbolsColumn)))
      return missing;
    // Other columns are only passed on, and need not name files.
    consumeError(std::move(missing));
    if (is(CodeColumn))
      path = *file;
    else
      model.otherCells.push_back(
          {title, file.value_or(cell), file.has_value()});
    if (!is(SymbolsColumn))
      continue;
    Expected<StringRef> text = storage.readOrEmpty(*file);
    if (!text)
      return text.takeError();
    if (Error error = parseSymbols(*text).moveInto(model.symbols))
      return within(*file, std::move(error));
  }

  Expected<StringRef> bytes = storage.read(path);
  if (!bytes)
    return bytes.takeError();
  size_t first = sources.size();
  if (Error error = addFile(path, *bytes, storage, sources))
    return within(path, std::move(error));
  for (Source &source : drop_begin(sources, first)) {
    source.place = (tablePath + ":" + Twine(row.line) + ": " + path).str();
    source.arch = model.arch;
    source.symbols = model.symbols;
    source.otherCells = model.otherCells;
  }
  return Error::success();
}

} // namespace

Expected<Sources> readSources(ArrayRef<std::string> paths, Storage &storage) {
  Sources sources;
  sources.list.reserve(paths.size());
  for (const std::string &path : paths) {
    Expected<StringRef> bytes = storage.read(path);
    if (!bytes)
      return bytes.takeError();
    if (!looksLikeTable(path, *bytes)) {
      if (Error error = addFile(path, *bytes, storage, sources.list))
        return within(path, std::move(error));
      continue;
    }
    sources.anyTable = true;
    Expected<FileTable> table = parseTable(path, *bytes);
    if (!table)
      return table.takeError();
    for (const FileTable::Row &row : table->rows)
      if (Error error = addRow(path, *table, row, storage, sources.list))
        return within(path + ":" + Twine(row.line), std::move(error));
  }
  return sources;
}

} // namespace warpstack::package
