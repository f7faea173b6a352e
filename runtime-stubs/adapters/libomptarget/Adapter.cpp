// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The library that Clang OpenMP programs link. It puts a shim between
// libomptarget and the driver.
//
// libomptarget picks the grid itself and ends `nowait` regions by polling the
// driver, so the driver's interface is the one place that sees both. It opens
// the driver as "libcuda.so", and dlopen answers with any library already
// loaded under that name. This library's constructor runs before the program
// registers its images, which is when libomptarget looks.
#include "runtime-stubs/adapters/OwnFolder.h"

#include <cstdio>
#include <dlfcn.h>
#include <string>

/// abi::HostRuntimeSymbol, which the plugin makes host objects refer to.
extern "C"
    [[gnu::visibility("default")]] const char __warpstack_omptarget_adapter_v2 =
        0;

namespace {

[[gnu::constructor]] void loadShim() {
  std::optional<std::string> folder = warpstack::folderOf(loadShim);
  if (!folder)
    return;
  // This fails where there is no driver, and then libomptarget finds none
  // either. If it has opened the driver already, the entries' handshake fails.
  std::string path = *folder + WARPSTACK_CUDA_SHIM;
  if (dlopen(path.c_str(), RTLD_LAZY | RTLD_NODELETE))
    return;
  std::string reason = dlerror();
  if (dlopen("libcuda.so.1", RTLD_LAZY))
    std::fprintf(stderr, "warpstack: cannot load %s: %s\n", path.c_str(),
                 reason.c_str());
}

} // namespace
