// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The library that GCC programs link. It loads the adapter before libgomp looks
// for its nvptx plugin, and dlopen answers with any library that is already
// loaded under the name it asks for.
//
// Linking the adapter itself would let LD_LIBRARY_PATH choose the stock plugin,
// and would put the adapter's functions in front of the other plugins' own.
#include "runtime-stubs/adapters/OwnFolder.h"

#include <cstdio>
#include <dlfcn.h>
#include <string>

namespace {

[[gnu::constructor]] void loadAdapter() {
  std::optional<std::string> folder = warpstack::folderOf(loadAdapter);
  if (!folder)
    return;
  if (!dlopen((*folder + WARPSTACK_ADAPTER).c_str(),
              RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE))
    std::fprintf(stderr, "warpstack: cannot load the libgomp adapter: %s\n",
                 dlerror());
}

} // namespace
