// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The library that Clang OpenMP programs link. It puts a shim between
// libomptarget and each driver.
//
// libomptarget picks the grid itself and ends `nowait` regions by polling the
// driver, so the driver's interface is the one place that sees both. It opens
// "libcuda.so" and "libhsa-runtime64.so", and dlopen answers with any library
// already loaded under such a name. This library's constructor runs before the
// program registers its images, which is when libomptarget looks.
#include "runtime-stubs/adapters/OwnFolder.h"

/// abi::HostRuntimeSymbol, which the plugin makes host objects refer to.
extern "C"
    [[gnu::visibility("default")]] const char __warpstack_omptarget_adapter_v2 =
        0;

namespace {

/// The HSA shim's, if that is loaded.
void (*markFirstPrivate)(bool) = nullptr;

// If libomptarget has opened a driver already, the entries' handshake fails.
[[gnu::constructor]] void loadShims() {
  using warpstack::loadShimBeside;
  loadShimBeside(loadShims, WARPSTACK_CUDA_SHIM, "libcuda.so.1");
  if (std::optional<std::string> shim = loadShimBeside(
          loadShims, WARPSTACK_HSA_SHIM, "libhsa-runtime64.so.1"))
    markFirstPrivate = reinterpret_cast<void (*)(bool)>(
        dlsym(dlopen(shim->c_str(), RTLD_LAZY), "warpstackMarkFirstPrivate"));
}

} // namespace

/// abi::FirstPrivateSymbol.
extern "C" [[gnu::visibility("default")]] void
__warpstack_omptarget_firstprivate(int launching) {
  if (markFirstPrivate)
    markFirstPrivate(launching != 0);
}
