// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The C++ headers leave failure to functions that no device library has. Both
// plugins stop the program in their place, so that containers link.
#pragma once

#include <string>
#include <string_view>

namespace warpstack::abi {

/// What is said of a throw starts with this, and goes on with the type.
constexpr char ThrowWords[] = "device code cannot throw, and met a throw of ";
/// In the library for Clang: `void (const char *message, const char *site)`.
constexpr char StopAtThrowSymbol[] = "__stop_at_throw";

/// The first name in a symbol of namespace std that has this prefix, or "".
constexpr std::string_view nameInStd(std::string_view symbol,
                                     std::string_view prefix) {
  if (!symbol.starts_with(prefix))
    return {};
  size_t length = 0, start = prefix.size();
  for (; start < symbol.size() && symbol[start] >= '0' && symbol[start] <= '9';
       ++start)
    length = 10 * length + (symbol[start] - '0');
  return symbol.substr(start, length);
}

/// The type, if all that the function does is throw one, or else "".
inline std::string typeThrownBy(std::string_view symbol) {
  if (symbol == "__cxa_bad_cast" || symbol == "__cxa_bad_typeid" ||
      symbol == "__cxa_throw_bad_array_new_length")
    return "std::" + std::string(symbol.substr(symbol.find("bad_")));
  constexpr std::string_view Throw = "__throw_";
  std::string_view name = nameInStd(symbol, "_ZSt");
  if (!name.starts_with(Throw))
    return {};
  name.remove_prefix(Throw.size());
  return "std::" + std::string(name.substr(0, name.find("_fmt")));
}

/// Whether the symbol is a member or a table of a standard exception.
constexpr bool belongsToException(std::string_view symbol) {
  for (std::string_view prefix : {"_ZNSt", "_ZNKSt", "_ZTISt", "_ZTVSt"})
    if (std::string_view name = nameInStd(symbol, prefix);
        name == "exception" || name.ends_with("_error") ||
        name.starts_with("bad_") || name == "out_of_range" ||
        name == "invalid_argument")
      return true;
  return false;
}

/// Whether the function does nothing but throw or end the program.
inline bool onlyFails(std::string_view symbol) {
  std::string_view name = nameInStd(symbol, "_ZSt");
  return !typeThrownBy(symbol).empty() || name == "terminate" ||
         name == "__glibcxx_assert_fail" || symbol == "__cxa_rethrow";
}

} // namespace warpstack::abi
