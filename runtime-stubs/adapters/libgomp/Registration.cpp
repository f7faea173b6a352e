// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Shows the adapter each image that a program registers with libgomp.
#include "runtime-stubs/adapters/libgomp/Interface.h"
#include "runtime-stubs/adapters/libgomp/Libgomp.h"
#include "runtime-stubs/adapters/libgomp/Loader.h"

#include <dlfcn.h>

/// libgomp tells a plugin only of its own vendor's images, and only once a
/// device is in use. The adapter must know of all, to say when none fits.
extern "C" [[gnu::visibility("default")]] void
GOMP_offload_register_ver(unsigned version, const void *hostTable, int vendor,
                          const void *image) {
  void *adapter = warpstackLoadAdapter();
  using Register = decltype(&GOMP_offload_register_ver);
  if (void *note = adapter ? dlsym(adapter, "warpstackNoteImage") : nullptr)
    reinterpret_cast<Register>(note)(version, hostTable, vendor, image);
  Register stock = WARPSTACK_LIBGOMP(GOMP_offload_register_ver);
  stock(version, hostTable, vendor, image);
  if (vendor == warpstack::gomp::AmdVendor)
    adapter = warpstackFindStandIn("libgomp-plugin-gcn.so.1");
  if (void *keep = adapter ? dlsym(adapter, "warpstackKeepControls") : nullptr)
    reinterpret_cast<void (*)(Register, unsigned, int, const void *)>(keep)(
        stock, version, vendor, image);
}
