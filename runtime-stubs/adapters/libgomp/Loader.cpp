// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loads the adapter before libgomp looks for its nvptx plugin, and dlopen
// answers with any library that is already loaded under the name it asks for.
//
// Linking the adapter itself would let LD_LIBRARY_PATH choose the stock plugin,
// and would put the adapter's functions in front of the other plugins' own.
//
// With OMP_DISPLAY_ENV, libgomp looks in its constructor. So this is a library
// that programs reach only through another, whose constructor runs earlier.
#include "runtime-stubs/adapters/libgomp/Loader.h"

#include "runtime-stubs/adapters/OwnFolder.h"

#include <cstdio>
#include <dlfcn.h>
#include <string>

namespace {

[[gnu::constructor]] void loadEarly() { warpstackLoadAdapter(); }

void *openAdapter() {
  std::optional<std::string> folder = warpstack::folderOf(loadEarly);
  if (!folder)
    return nullptr;
  void *library = dlopen((*folder + WARPSTACK_ADAPTER).c_str(),
                         RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (!library)
    std::fprintf(stderr, "warpstack: cannot load the libgomp adapter: %s\n",
                 dlerror());
  return library;
}

} // namespace

void *warpstackLoadAdapter() {
  static void *library = openAdapter();
  return library;
}
