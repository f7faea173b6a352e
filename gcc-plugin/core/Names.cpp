// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "gcc-plugin/core/Names.h"

#include <algorithm>
#include <cstdlib>
#include <cxxabi.h>
#include <memory>

namespace warpstack::gcc {

std::string sourceSymbol(std::string symbol) {
  std::ranges::replace(symbol, '$', '.');
  for (const char *suffix : {".constprop.", ".isra.", ".part.", ".lto_priv."})
    symbol = symbol.substr(0, symbol.find(suffix));
  return symbol;
}

std::string readableName(const std::string &symbol) {
  std::string name = sourceSymbol(symbol);
  if (size_t region = name.find("._omp_fn."); region != std::string::npos)
    return "a region in " + readableName(name.substr(0, region));
  std::unique_ptr<char, decltype(&std::free)> demangled(
      name.starts_with("_Z")
          ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
          : nullptr,
      std::free);
  return demangled ? demangled.get() : name;
}

} // namespace warpstack::gcc
