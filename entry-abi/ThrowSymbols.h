// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The C++ headers leave failure to functions that no device library has. Both
// plugins abort in their place, so that containers link.
#pragma once

#include <string_view>

namespace warpstack::abi {

/// Whether the function does nothing but throw or end the program.
constexpr bool onlyFails(std::string_view symbol) {
  if (symbol == "__cxa_throw_bad_array_new_length")
    return true;
  constexpr std::string_view InStd = "_ZSt";
  size_t start = symbol.find_first_not_of("0123456789", InStd.size());
  if (!symbol.starts_with(InStd) || start == std::string_view::npos)
    return false;
  std::string_view name = symbol.substr(start);
  return name.starts_with("__throw_") ||
         name.starts_with("__glibcxx_assert_fail") || name == "terminatev";
}

} // namespace warpstack::abi
