// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Which symbols the libraries of a device link define.
#pragma once

#include <string>
#include <vector>

namespace warpstack::gcc {

class LibraryNames {
public:
  /// Of every archive in these folders.
  LibraryNames(std::vector<std::string> folders, bool arePtx)
      : folders(std::move(folders)), arePtx(arePtx) {}

  /// Also true if it cannot tell.
  bool mayDefine(const std::string &symbol);

private:
  void read();

  std::vector<std::string> folders;
  bool arePtx;
  /// Sorted, once they have been read.
  std::vector<std::string> names;
  bool isComplete = true;
};

} // namespace warpstack::gcc
