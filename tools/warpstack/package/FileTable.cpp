// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "tools/warpstack/package/FileTable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

using namespace llvm;

namespace warpstack::package {
namespace {

constexpr StringLiteral Utf8Mark = "\xef\xbb\xbf";

/// The lines of a text as any editor saves it, without the space around them.
Expected<std::vector<std::string>> splitLines(StringRef text) {
  std::string converted;
  if (ArrayRef<char> bytes(text.data(), text.size());
      hasUTF16ByteOrderMark(bytes)) {
    if (!convertUTF16ToUTF8String(bytes, converted))
      return createStringError("it starts as UTF-16, and is not valid UTF-16");
    text = converted;
  }
  if (text.contains('\0'))
    return createStringError("it is not text, or is UTF-16 with no "
                             "byte-order mark");
  text.consume_front(Utf8Mark);
  // The end-of-file mark of DOS.
  text.consume_back("\x1a");
  std::vector<std::string> lines;
  for (StringRef line : split(text, text.contains('\n') ? '\n' : '\r'))
    lines.push_back(line.trim().str());
  return lines;
}

std::vector<std::string> splitCells(StringRef line) {
  std::vector<std::string> cells;
  for (StringRef cell : split(line, '|')) {
    cell = cell.trim();
    // The format has no quoting, but people quote a path with spaces.
    if (cell.size() >= 2 && cell.starts_with("\"") && cell.ends_with("\""))
      cell = cell.drop_front().drop_back();
    cells.push_back(cell.str());
  }
  return cells;
}

/// Quotes only the cells that would otherwise read back differently.
std::string joinCells(std::vector<std::string> cells) {
  for (std::string &cell : cells)
    if (StringRef text = cell;
        text != text.trim() || text.starts_with("\"") || text.starts_with("["))
      cell.insert(0, 1, '"').push_back('"');
  return join(cells, "|");
}

Error readTitles(StringRef line, FileTable &table) {
  if (!line.consume_back("]"))
    return createStringError("the line of titles has no closing ']'");
  for (std::string &title : splitCells(line.drop_front())) {
    if (title.empty())
      return createStringError("a column has no title");
    if (table.findColumn(title))
      return createStringError("two columns have the title '" + title + "'");
    table.titles.push_back(std::move(title));
  }
  if (!table.findColumn(CodeColumn))
    return createStringError("no column has the title " + CodeColumn +
                             "; the titles are " + join(table.titles, ", "));
  return Error::success();
}

/// With no titles, the first row's file names tell the columns apart.
void inferTitles(ArrayRef<std::string> cells, FileTable &table) {
  for (auto [index, cell] : enumerate(cells)) {
    StringRef extension = sys::path::extension(cell);
    StringRef title = extension == ".sym"    ? StringRef(SymbolsColumn)
                      : extension == ".prop" ? "Properties"
                                             : StringRef(CodeColumn);
    table.titles.push_back(table.findColumn(title) ? std::to_string(index)
                                                   : title.str());
  }
}

Error readLine(StringRef line, unsigned number, FileTable &table) {
  if (line.starts_with("[") && table.titles.empty())
    return readTitles(line, table);
  if (line.starts_with("[") && line.ends_with("]"))
    return createStringError(
        "a second line of titles; titles come first, once");
  FileTable::Row row = {splitCells(line), number};
  if (all_of(row.cells, [](const std::string &cell) { return cell.empty(); }))
    return Error::success();
  if (table.titles.empty())
    inferTitles(row.cells, table);
  if (row.cells.size() != table.titles.size())
    return createStringError("expected " + Twine(table.titles.size()) +
                             " cells (" + join(table.titles, "|") +
                             "), found " + Twine(row.cells.size()));
  if (table.cell(row, CodeColumn).empty())
    return createStringError("the row has no " + CodeColumn + " file");
  table.rows.push_back(std::move(row));
  return Error::success();
}

} // namespace

std::optional<size_t> FileTable::findColumn(StringRef title) const {
  for (auto [index, known] : enumerate(titles))
    if (title.equals_insensitive(known))
      return index;
  return std::nullopt;
}

StringRef FileTable::cell(const Row &row, StringRef title) const {
  std::optional<size_t> column = findColumn(title);
  return column ? StringRef(row.cells[*column]) : "";
}

bool looksLikeTable(StringRef path, StringRef bytes) {
  bytes.consume_front(Utf8Mark);
  return path.ends_with_insensitive(".table") || bytes.ltrim().starts_with("[");
}

Expected<FileTable> parseTable(StringRef path, StringRef bytes) {
  Expected<std::vector<std::string>> lines = splitLines(bytes);
  if (!lines)
    return within(path, lines.takeError());
  FileTable table;
  for (auto [index, line] : enumerate(*lines))
    if (Error error = readLine(line, index + 1, table))
      return within(path + ":" + Twine(index + 1), std::move(error));
  if (table.rows.empty())
    return createStringError(path + ":1: the table has no rows");
  return table;
}

Expected<std::string> formatTable(const FileTable &table) {
  std::string text = "[" + joinCells(table.titles) + "]\n";
  for (const FileTable::Row &row : table.rows) {
    for (const std::string &cell : row.cells)
      if (cell.find_first_of("|\n\r") != std::string::npos)
        return createStringError("a table cannot hold the path '" + cell +
                                 "', which has a '|' or a line break");
    text += joinCells(row.cells) + "\n";
  }
  return text;
}

Expected<std::string> resolveCell(StringRef tablePath, StringRef cell) {
  std::string slashed = cell.str();
  std::replace(slashed.begin(), slashed.end(), '\\', '/');
  for (StringRef path : {cell, StringRef(slashed)}) {
    SmallString<128> besideTable(sys::path::parent_path(tablePath));
    sys::path::append(besideTable, path);
    if (sys::path::is_relative(path) && sys::fs::exists(besideTable))
      return std::string(besideTable);
    if (sys::fs::exists(path))
      return path.str();
  }
  return createStringError("there is no file '" + cell + "'" +
                           (sys::path::is_relative(cell)
                                ? ", beside the table or in the working folder"
                                : ""));
}

std::string cellFor(StringRef tablePath, StringRef file) {
  namespace fs = std::filesystem;
  // With links resolved, since ".." leads out of a link's target.
  auto realFolder = [](StringRef path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path.str(), ignored).parent_path(),
                                ignored);
  };
  StringRef tableFolder = sys::path::parent_path(tablePath);
  if (StringRef rest = file; !tableFolder.empty() &&
                             rest.consume_front(tableFolder) &&
                             rest.consume_front("/"))
    return rest.str();
  if (tableFolder.empty() && sys::path::is_relative(file))
    return file.str();
  fs::path folder = realFolder(file).lexically_relative(realFolder(tablePath));
  return (folder / sys::path::filename(file).str()).lexically_normal();
}

Expected<std::vector<std::string>> parseSymbols(StringRef bytes) {
  Expected<std::vector<std::string>> lines = splitLines(bytes);
  if (lines)
    llvm::erase(*lines, "");
  return lines;
}

} // namespace warpstack::package
