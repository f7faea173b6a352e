// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The library that GCC programs link. It loads the adapter before libgomp looks
// for its nvptx plugin, and dlopen answers with any library that is already
// loaded under the name it asks for.
//
// Linking the adapter itself would let LD_LIBRARY_PATH choose the stock plugin,
// and would put the adapter's functions in front of the other plugins' own.
#include "runtime-stubs/adapters/OwnFolder.h"
#include "runtime-stubs/adapters/libgomp/Libgomp.h"

#include <cstdio>
#include <dlfcn.h>
#include <string>

namespace {

[[gnu::constructor]] void loadAdapter();

void *openAdapter() {
  std::optional<std::string> folder = warpstack::folderOf(loadAdapter);
  if (!folder)
    return nullptr;
  void *library = dlopen((*folder + WARPSTACK_ADAPTER).c_str(),
                         RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (!library)
    std::fprintf(stderr, "warpstack: cannot load the libgomp adapter: %s\n",
                 dlerror());
  return library;
}

/// Another library's constructor may register an image before ours has run.
void *adapter() {
  static void *library = openAdapter();
  return library;
}

void loadAdapter() { adapter(); }

} // namespace

/// libgomp tells a plugin only of its own vendor's images, and only once a
/// device is in use. The adapter must know of all, to say when none fits.
extern "C" [[gnu::visibility("default")]] void
GOMP_offload_register_ver(unsigned version, const void *hostTable, int vendor,
                          const void *image) {
  using Register = decltype(&GOMP_offload_register_ver);
  if (void *note = adapter() ? dlsym(adapter(), "warpstackNoteImage") : nullptr)
    reinterpret_cast<Register>(note)(version, hostTable, vendor, image);
  Register stock = WARPSTACK_LIBGOMP(GOMP_offload_register_ver);
  stock(version, hostTable, vendor, image);
  if (void *keep =
          adapter() ? dlsym(adapter(), "warpstackKeepControls") : nullptr)
    reinterpret_cast<void (*)(Register, unsigned, int, const void *)>(keep)(
        stock, version, vendor, image);
}
