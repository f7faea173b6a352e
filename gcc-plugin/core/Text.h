// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Taking assembly text apart, and writing it from patterns, for any target.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpstack::gcc {

constexpr std::string_view Blanks = " \t\n";

std::string_view trim(std::string_view text);
/// Removes the first line from `text`, and gives it with its line end.
std::string_view takeLine(std::string_view &text);
/// Removes the first word from trimmed `text`, and the blanks after it.
std::string_view takeWord(std::string_view &text);
/// Splits at the commas that are outside parentheses and braces.
std::vector<std::string> splitOperands(std::string_view text);

std::optional<int64_t> toInteger(std::string_view text);
/// Such as "1, 2, 3".
std::string listBytes(std::string_view bytes);

struct Field {
  Field(std::string_view name, std::string_view value)
      : name(name), value(value) {}
  Field(std::string_view name, uint64_t number)
      : name(name), value(std::to_string(number)) {}

  std::string_view name;
  std::string value;
};

/// Replaces each <name> in `pattern`, and drops a line end at its start.
std::string fill(std::string_view pattern, std::initializer_list<Field> fields);

} // namespace warpstack::gcc
