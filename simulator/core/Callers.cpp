// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "core/Callers.h"

#include "core/Text.h"

#include <cstdlib>
#include <cxxabi.h>
#include <memory>

namespace gpusim {

std::string demangle(const std::string &symbol) {
  // Other names may pass for those of types.
  if (!symbol.starts_with("_Z"))
    return symbol;
  // A copy's suffix follows a point, which LLVM spells so in PTX.
  std::string original =
      symbol.substr(0, std::min(symbol.find('.'), symbol.find("_$_")));
  int status = 0;
  std::unique_ptr<char, void (*)(void *)> name(
      abi::__cxa_demangle(original.c_str(), nullptr, nullptr, &status),
      std::free);
  return name ? name.get() : symbol;
}

std::string atPlace(const std::string &place) {
  return place.empty() ? "" : " at " + place;
}

std::string describeCallers(size_t count,
                            const std::function<std::string(size_t)> &symbolOf,
                            const std::function<std::string(size_t)> &placeOf) {
  constexpr unsigned mostLines = 12;
  std::string text;
  size_t next = 0;
  for (unsigned lines = 0; next < count && lines < mostLines; ++lines) {
    std::string symbol = symbolOf(next);
    size_t first = next++;
    while (next < count && symbolOf(next) == symbol)
      ++next;
    text +=
        concat("\n  called from ", demangle(symbol), atPlace(placeOf(first)));
    if (next - first > 1)
      text += concat(" (", next - first, " times)");
  }
  if (next < count)
    text += concat("\n  and from ", count - next, " more");
  return text;
}

} // namespace gpusim
