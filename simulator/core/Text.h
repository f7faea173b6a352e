// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpusim {

std::string hex(uint64_t value);

/// Fails unless all of `text` is digits, and their value fits.
std::optional<uint64_t> parseUnsigned(std::string_view text, int base = 10);

std::vector<std::string_view> split(std::string_view text, char separator);

/// Prints one diagnostic on the standard error stream.
void report(std::string_view message);

inline void append(std::string &text, std::string_view part) { text += part; }
void append(std::string &text, std::integral auto part) {
  text += std::to_string(part);
}

/// Joins strings and integers.
template <typename... Parts>
std::string concat(const Parts &...parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

} // namespace gpusim
