// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds places in the source, such as "a.c:12", in DWARF's line tables. An
// empty string means that the tables do not say.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gpusim {

/// A cubin's tables, relocated so that no two functions share an address.
struct CubinLines {
  /// From machine code to the source.
  std::string source;
  /// From machine code to PTX, whose files are the sections with its text.
  std::string ptx;
};

/// A line of PTX, within a run of lines that came from one place.
struct PtxLine {
  std::string_view section;
  uint32_t first;
  uint32_t line;
  uint32_t last;
};

struct Symbolizer {
  /// For a function that has no symbol, as a private one has none.
  std::string (*functionOfAddress)(std::string_view object, uint64_t address);
  std::string (*placeOfAddress)(std::string_view object, uint64_t address);
  std::string (*placeOfPtx)(const CubinLines &lines, const PtxLine &wanted);

  /// It brings LLVM, so it is a library of its own. Null if that is not there.
  /// Call this as an image is loaded: by the time of a fault, the thread that
  /// waits for the kernel may hold the dynamic loader's lock.
  static const Symbolizer *open();
};

} // namespace gpusim
