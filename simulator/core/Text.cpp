// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "core/Text.h"

#include <charconv>
#include <cstdio>

namespace gpusim {

std::string hex(uint64_t value) {
  char digits[16];
  char *end = std::to_chars(digits, std::end(digits), value, 16).ptr;
  return "0x" + std::string(digits, end);
}

std::optional<uint64_t> parseUnsigned(std::string_view text, int base) {
  uint64_t value = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc() || end != text.end())
    return std::nullopt;
  return value;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (true) {
    size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos)
      return parts;
    text.remove_prefix(end + 1);
  }
}

void report(std::string_view message) {
  std::fputs(concat("gpusim: ", message, "\n").c_str(), stderr);
}

} // namespace gpusim
