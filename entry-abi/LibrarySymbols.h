// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The names that both plugins send to the device's C library.
#pragma once

#include <algorithm>
#include <string_view>

namespace warpstack::abi {

/// The library's name for a function is this and the standard name.
constexpr char LibraryPrefix[] = "__warpstack_";

/// A program that calls one of these has them all from the library.
constexpr std::string_view HeapFunctions[] = {
    "aligned_alloc",      "calloc",   "free",           "malloc",
    "malloc_usable_size", "memalign", "posix_memalign", "realloc",
    "reallocarray",       "strdup",   "strndup"};

/// Whether the symbol is a form of `new` or `delete`.
constexpr bool isHeapOperator(std::string_view symbol) {
  return symbol.starts_with("_Znwm") || symbol.starts_with("_Znam") ||
         symbol.starts_with("_ZdlPv") || symbol.starts_with("_ZdaPv");
}

/// Whether the vendors' heaps cannot give the function.
constexpr bool needsWiderHeap(std::string_view symbol) {
  for (std::string_view name :
       {"aligned_alloc", "malloc_usable_size", "memalign", "posix_memalign",
        "realloc", "reallocarray"})
    if (symbol == name)
      return true;
  return isHeapOperator(symbol) &&
         symbol.find("align_val_t") != std::string_view::npos;
}

} // namespace warpstack::abi
