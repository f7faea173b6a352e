// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The file tables of the SYCL tools: a line of titles in brackets, then a row
// for each image, with "|" between the cells.
#pragma once

#include "tools/warpstack/package/Input.h"

#include <optional>
#include <string>
#include <vector>

namespace warpstack::package {

constexpr llvm::StringLiteral CodeColumn = "Code";
constexpr llvm::StringLiteral SymbolsColumn = "Symbols";
/// Ours, in a table that `pack` has rewritten.
constexpr llvm::StringLiteral ArchColumn = "Arch";

struct FileTable {
  struct Row {
    std::vector<std::string> cells;
    unsigned line = 0;
  };

  std::vector<std::string> titles;
  std::vector<Row> rows;

  std::optional<size_t> findColumn(llvm::StringRef title) const;
  /// Empty if there is no such column.
  llvm::StringRef cell(const Row &row, llvm::StringRef title) const;
};

bool looksLikeTable(llvm::StringRef path, llvm::StringRef bytes);

/// Errors start with "PATH:LINE". The table has a Code column, with no empty
/// cell in it.
llvm::Expected<FileTable> parseTable(llvm::StringRef path,
                                     llvm::StringRef bytes);
llvm::Expected<std::string> formatTable(const FileTable &table);

/// The file that a cell names. A relative path starts at the table's folder or,
/// as the SYCL tools write it, at the working one.
llvm::Expected<std::string> resolveCell(llvm::StringRef tablePath,
                                        llvm::StringRef cell);
/// The cell that names `file`, relative to the table so that both can move.
std::string cellFor(llvm::StringRef tablePath, llvm::StringRef file);

/// The names in a .sym file.
llvm::Expected<std::vector<std::string>> parseSymbols(llvm::StringRef bytes);

} // namespace warpstack::package
