// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What a fuzz target defines, and how it checks.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace warpstack::fuzz {

/// Must not crash, hang or leak, whatever the bytes are.
void run(std::string_view input);

inline void require(bool holds, const char *property) {
  if (holds)
    return;
  std::fprintf(stderr, "This does not hold: %s\n", property);
  std::abort();
}

/// Takes a value off the front. What the input lacks is zero.
template <typename T>
T take(std::string_view &input) {
  char bytes[sizeof(T)] = {};
  input.remove_prefix(input.copy(bytes, sizeof bytes));
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

/// Takes the text before `end` off the front, and `end` too.
inline std::string_view takeUntil(std::string_view &input, char end) {
  std::string_view text = input.substr(0, input.find(end));
  input.remove_prefix(text.size() + (text.size() < input.size()));
  return text;
}

inline bool isWithin(std::string_view part, std::string_view whole) {
  return part.empty() ||
         (part.begin() >= whole.begin() && part.end() <= whole.end());
}

} // namespace warpstack::fuzz
