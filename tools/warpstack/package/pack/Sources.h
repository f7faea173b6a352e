// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The inputs of `pack`, with tables and containers opened up.
#pragma once

#include "tools/warpstack/package/FileTable.h"
#include "tools/warpstack/package/image/Image.h"

namespace warpstack::package {

struct Source {
  struct Cell {
    std::string title;
    std::string text;
    bool isPath;
  };

  /// For messages: the file, after the table's path and line if it has them.
  std::string place;
  /// Empty if the image is only a part of its file.
  std::string path;
  /// Loose bitcode is not described beyond its triple until it is compiled.
  Image image{};

  /// The rest comes from the row of a table.
  std::string arch{};
  std::optional<std::vector<std::string>> symbols{};
  /// All but the Code and Arch cells, with paths resolved.
  std::vector<Cell> otherCells{};
};

struct Sources {
  std::vector<Source> list;
  bool anyTable = false;
};

llvm::Expected<Sources> readSources(llvm::ArrayRef<std::string> paths,
                                    Storage &storage);

} // namespace warpstack::package
