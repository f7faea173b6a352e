// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reading and writing amdgcn assembly as GCC prints it: one statement a line.
#pragma once

#include "gcc-plugin/core/Text.h"
#include "gcc-plugin/entries/Records.h"

namespace warpstack::gcc::gcn {

struct Line {
  /// With its line end.
  std::string text;
  /// An instruction's name, a directive, or a label with its colon. Empty for a
  /// comment.
  std::string word;
  std::vector<std::string> operands;

  bool isInstruction() const {
    return !word.empty() && !word.starts_with('.') && !word.ends_with(':');
  }
  /// The symbol whose address the line starts to compute, or else "".
  std::string_view addressedSymbol() const;
};

using Lines = std::vector<Line>;

Lines parse(std::string_view text);
std::string print(const Lines &lines);

/// Puts the symbol's address in the scalar registers `first` and the next.
std::string loadAddress(unsigned first, std::string_view symbol);
/// These two change s22 and s23, in which GCC keeps nothing for long.
std::string call(std::string_view symbol);
std::string jump(std::string_view symbol);
constexpr char Return[] = "\ts_setpc_b64 s[18:19]\n";

std::string defineFunction(std::string_view symbol, std::string_view body);
std::string defineZeros(std::string_view symbol, uint64_t bytes);
std::string defineWord(std::string_view symbol, uint64_t value);
std::string defineConstant(const Record &record, bool global);

} // namespace warpstack::gcc::gcn
