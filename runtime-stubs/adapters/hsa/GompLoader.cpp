// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libgomp's GCN plugin opens whatever HSA_RUNTIME_LIB names, so this names the
// shim there. It also loads what stands in for that plugin, which dlopen then
// gives to libgomp.
//
// With OMP_DISPLAY_ENV, libgomp looks in its constructor. So this is a library
// that programs reach only through another, whose constructor runs earlier.
#include "entry-abi/workarounds/Runtime.h"
#include "runtime-stubs/adapters/OwnFolder.h"

#include <cstdlib>

namespace {

constexpr char RuntimeVariable[] = "HSA_RUNTIME_LIB";

[[gnu::constructor]] void nameShim() {
  // The user's choice, once loaded, is the library that the shim depends on. If
  // it does not load, libgomp is meant to find no device.
  if (const char *chosen = std::getenv(RuntimeVariable))
    if (!dlopen(chosen, RTLD_LAZY))
      return;
  std::optional<std::string> shim = warpstack::loadShimBeside(
      nameShim, WARPSTACK_HSA_SHIM, "libhsa-runtime64.so.1");
  if (!shim)
    return;
  setenv(RuntimeVariable, shim->c_str(), /*overwrite=*/1);
  reinterpret_cast<void (*)()>(
      dlsym(dlopen(shim->c_str(), RTLD_LAZY), "warpstackMakeGpuOptional"))();
  if (warpstack::workarounds::isOnInRuntime("several-images"))
    warpstack::loadShimBeside(nameShim, WARPSTACK_ADAPTER, "libgomp.so.1");
}

} // namespace
