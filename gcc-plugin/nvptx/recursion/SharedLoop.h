// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One function that stands for all those of a cycle. Its first parameter says
// which is meant, and its second holds that one's arguments.
#pragma once

#include "gcc-plugin/nvptx/Checks.h"

namespace warpstack::gcc::nvptx {

class SharedLoop {
public:
  SharedLoop(const std::vector<Function *> &cycle, Sites &sites);

  /// Branches to the code of `enter` for the member that is meant.
  std::string dispatch() const;
  /// `code` is the member, with the names that it has in the loop.
  std::string enter(size_t member, const Function &code) const;
  static std::string giveResult(const Function &code);

  /// Makes each member call the function, and gives that.
  Function finish();

  /// It has a header and an empty frame.
  Function function;

private:
  std::string dispatch(size_t first, size_t end) const;

  const std::vector<Function *> &cycle;
  const std::string label;
  uint64_t argumentBytes;
};

} // namespace warpstack::gcc::nvptx
