// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/core/Text.h"

#include <algorithm>
#include <charconv>

namespace warpstack::gcc {

constexpr size_t None = std::string_view::npos;

std::string_view trim(std::string_view text) {
  size_t start = text.find_first_not_of(Blanks);
  if (start == None)
    return {};
  return text.substr(start, text.find_last_not_of(Blanks) + 1 - start);
}

std::string_view takeLine(std::string_view &text) {
  std::string_view line =
      text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

std::string_view takeWord(std::string_view &text) {
  std::string_view word = text.substr(0, text.find_first_of(Blanks));
  text = trim(text.substr(word.size()));
  return word;
}

std::vector<std::string> splitOperands(std::string_view text) {
  std::vector<std::string> operands;
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    char letter = text[at];
    depth +=
        (letter == '(' || letter == '{') - (letter == ')' || letter == '}');
    if (letter == ',' && depth == 0) {
      operands.emplace_back(trim(text.substr(start, at - start)));
      start = at + 1;
    }
  }
  if (!text.empty())
    operands.emplace_back(trim(text.substr(start)));
  return operands;
}

std::optional<int64_t> toInteger(std::string_view text) {
  int64_t value = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end())
    return std::nullopt;
  return value;
}

std::string fill(std::string_view pattern,
                 std::initializer_list<Field> fields) {
  std::string text;
  pattern.remove_prefix(pattern.starts_with('\n'));
  for (size_t open = 0; (open = pattern.find('<')) != None;) {
    std::string_view name =
        pattern.substr(open + 1, pattern.find('>', open) - open - 1);
    const Field *field = std::ranges::find(fields, name, &Field::name);
    size_t end = open + name.size() + 2;
    if (field == fields.end())
      text += pattern.substr(0, end);
    else
      text.append(pattern.substr(0, open)).append(field->value);
    pattern.remove_prefix(std::min(end, pattern.size()));
  }
  return text.append(pattern);
}

std::string listBytes(std::string_view bytes) {
  std::string values;
  for (unsigned char byte : bytes)
    values += (values.empty() ? "" : ", ") + std::to_string(byte);
  return values;
}

} // namespace warpstack::gcc
