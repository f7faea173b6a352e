// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The functions of archives of amdgcn machine code: their frames, and their
// calls. A function is taken to call each one whose address it computes.
#pragma once

#include "gcc-plugin/frames/CallGraph.h"

#include <map>
#include <string>

namespace warpstack::gcc::gcn {

struct Objects {
  /// Adds an archive's members. False if it is not one, or is damaged.
  bool read(const std::string &path);
  /// `functions`, with the calls between members as well.
  CallGraph link() const;

  CallGraph functions;
  /// The first definition of each name, as the linker would choose.
  std::map<std::string, size_t, std::less<>> exported;
  /// Callers, and the names that their own members do not define.
  std::vector<std::pair<size_t, std::string>> imported;
  /// The size of the variable that holds a `struct _reent`.
  uint64_t newlibRecordBytes = 0;
};

} // namespace warpstack::gcc::gcn
