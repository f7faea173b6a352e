// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A file table, and a list of symbols.
#include "test/fuzz/Target.h"
#include "tools/warpstack/package/FileTable.h"

#include <algorithm>

void warpstack::fuzz::run(std::string_view input) {
  using namespace package;
  llvm::consumeError(parseSymbols(input).takeError());
  llvm::Expected<FileTable> table = parseTable("a.table", input);
  if (!table)
    return require(toString(table.takeError()).starts_with("a.table"),
                   "a refusal names the file");
  for (const FileTable::Row &row : table->rows)
    require(row.cells.size() == table->titles.size() &&
                !table->cell(row, CodeColumn).empty(),
            "a row is whole");

  llvm::Expected<std::string> text = formatTable(*table);
  if (!text)
    return llvm::consumeError(text.takeError());
  llvm::Expected<FileTable> again = parseTable("b.table", *text);
  require(again && std::ranges::equal(table->rows, again->rows, {},
                                      &FileTable::Row::cells,
                                      &FileTable::Row::cells),
          "a table that is written reads back the same");
}
