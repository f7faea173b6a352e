// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the targets' own printf can do. It needs nothing of ours, so both
// plugins leave with it the calls that it prints as glibc would.
#pragma once

#include <string>
#include <string_view>

namespace warpstack::abi {

enum class Console {
  /// NVIDIA's, which has the host format what CUDA's manual lists.
  Driver,
  /// On AMD under GCC. It keeps back a line until that ends, and splits a long
  /// one.
  Newlib,
};

struct ConsoleFormat {
  /// With `l` for the other ways to say 64 bits, such as `z`.
  std::string text;
  /// Whether the console then prints what glibc would.
  bool isExact = true;
};

inline ConsoleFormat respellForConsole(std::string_view format,
                                       Console console) {
  constexpr size_t MostDriverArguments = 32;
  auto take = [&](size_t count) {
    std::string_view part = format.substr(0, count);
    format.remove_prefix(part.size());
    return part;
  };
  auto isIn = [](std::string_view letters, std::string_view letter) {
    return !letter.empty() && letters.find(letter) != letters.npos;
  };
  bool isDriver = console == Console::Driver;
  ConsoleFormat result;
  result.isExact = isDriver || (!format.empty() && format.back() == '\n');
  for (size_t arguments = 0;;) {
    result.text += take(format.find('%'));
    if (format.empty())
      return result;
    std::string_view start =
        take(format.find_first_not_of("#0123456789+- .*$'", 1));
    std::string_view length = take(format.find_first_not_of("hljztq"));
    std::string_view conversion = take(1);

    bool isInteger = isIn("diouxX", conversion);
    if (isInteger && (length == "ll" || (length.size() == 1 && length != "h")))
      length = "l";
    result.text.append(start).append(length).append(conversion);
    if (start == "%" && length.empty() && conversion == "%")
      continue;
    // The driver copies a string up to its NUL, whatever the precision.
    bool isKnown =
        isInteger ? length.size() <= 1
                  : isDriver && ((isIn("aAeEfgG", conversion) &&
                                  (length.empty() || length == "l")) ||
                                 (isIn("cps", conversion) && length.empty() &&
                                  start.find('.') == start.npos));
    result.isExact &= isKnown && start.find_first_of("*$'") == start.npos &&
                      ++arguments <= MostDriverArguments;
  }
}

} // namespace warpstack::abi
