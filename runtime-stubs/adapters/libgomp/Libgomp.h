// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The libgomp that the program has loaded, of whichever release.
#pragma once

#include <dlfcn.h>

namespace warpstack::gomp {

/// Its own definition, even where a library of ours stands in front. Null if it
/// has none.
inline void *findInLibgomp(const char *name) {
  return dlsym(dlopen("libgomp.so.1", RTLD_LAZY), name);
}

/// Its GOMP_VERSION, which it tells only by what it defines.
inline unsigned libgompVersion() {
  if (findInLibgomp("GOMP_target_map_indirect_ptr"))
    return 3;
  return findInLibgomp("GOMP_PLUGIN_target_rev") ? 2 : 1;
}

} // namespace warpstack::gomp

/// libgomp's own function, of the signature that `name` is declared with.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPSTACK_LIBGOMP(name)                                                \
  ([] {                                                                        \
    static auto *function = reinterpret_cast<decltype(&name)>(                 \
        warpstack::gomp::findInLibgomp(#name));                                \
    return function;                                                           \
  }())
// NOLINTEND(bugprone-macro-parentheses)
