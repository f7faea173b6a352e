// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/programs/LibraryNames.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <utility>

namespace warpstack::gcc {
namespace {

constexpr size_t MagicBytes = 8, HeaderBytes = 60;

/// The first member has a count, as many offsets, and as many names.
void readIndex(std::istream &archive, std::vector<std::string> &names) {
  archive.seekg(MagicBytes + HeaderBytes);
  uint32_t count = 0;
  for (int byte = 0; byte < 4; ++byte)
    count = count << 8 | static_cast<uint8_t>(archive.get());
  archive.seekg(std::streamoff{4} * count, std::ios::cur);
  for (std::string name; count && std::getline(archive, name, '\0'); --count)
    names.push_back(name);
}

/// PTX has no symbols for an index, and a marker before each definition.
void readMarkers(std::istream &archive, std::vector<std::string> &names) {
  for (std::string line; std::getline(archive, line);)
    if (size_t at = line.starts_with("// BEGIN GLOBAL ") ? line.find(" DEF: ")
                                                         : std::string::npos;
        at != std::string::npos)
      names.push_back(line.substr(line.rfind(' ') + 1));
}

} // namespace

void LibraryNames::read() {
  for (const std::string &folder : std::exchange(folders, {})) {
    std::error_code error;
    for (const auto &entry :
         std::filesystem::directory_iterator(folder, error)) {
      if (entry.path().extension() != ".a")
        continue;
      std::ifstream archive(entry.path(), std::ios::binary);
      isComplete &= archive.good();
      (arePtx ? readMarkers : readIndex)(archive, names);
    }
    isComplete &= !error;
  }
  std::ranges::sort(names);
}

bool LibraryNames::mayDefine(const std::string &symbol) {
  if (!folders.empty())
    read();
  return !isComplete || std::ranges::binary_search(names, symbol);
}

} // namespace warpstack::gcc
