// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The library that GCC programs link. It loads the adapter before libgomp looks
// for its nvptx plugin, and dlopen answers with any library that is already
// loaded under the name it asks for.
//
// Linking the adapter itself would let LD_LIBRARY_PATH choose the stock plugin,
// and would put the adapter's functions in front of the other plugins' own.
#include <cstdio>
#include <dlfcn.h>
#include <string>

namespace {

[[gnu::constructor]] void loadAdapter() {
  Dl_info self;
  if (!dladdr(reinterpret_cast<void *>(&loadAdapter), &self))
    return;
  std::string path = self.dli_fname;
  path.erase(path.rfind('/') + 1);
  if (!dlopen((path + WARPSTACK_ADAPTER).c_str(),
              RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE))
    std::fprintf(stderr, "warpstack: cannot load the libgomp adapter: %s\n",
                 dlerror());
}

} // namespace
