// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The library that GCC programs with AMD code link. libgomp's GCN plugin opens
// whatever HSA_RUNTIME_LIB names, so this names the shim there.
#include "runtime-stubs/adapters/OwnFolder.h"

#include <cstdlib>
#include <unistd.h>

namespace {

constexpr char RuntimeVariable[] = "HSA_RUNTIME_LIB";

/// libgomp prints "GCN fatal error" and carries on if the HSA runtime does not
/// start, which a program built for every target should not be noisy about. It
/// says nothing if it cannot find the runtime.
bool failsToStart(const std::string &shim) {
  // Starting is slow, and likely to work if the kernel's driver is there.
  if (access("/dev/kfd", R_OK | W_OK) == 0)
    return false;
  void *library = dlopen(shim.c_str(), RTLD_LAZY);
  auto call = [&](const char *name) {
    auto *function = reinterpret_cast<int (*)()>(dlsym(library, name));
    return function && function() == 0;
  };
  if (!call("hsa_init"))
    return true;
  call("hsa_shut_down");
  return false;
}

[[gnu::constructor]] void nameShim() {
  // The user's choice, once loaded, is the library that the shim depends on. If
  // it does not load, libgomp is meant to find no device.
  if (const char *chosen = std::getenv(RuntimeVariable))
    if (!dlopen(chosen, RTLD_LAZY))
      return;
  if (auto path = warpstack::loadShimBeside(nameShim, WARPSTACK_HSA_SHIM,
                                            "libhsa-runtime64.so.1"))
    setenv(RuntimeVariable,
           failsToStart(*path) ? "/dev/null/no-amd-gpu" : path->c_str(),
           /*overwrite=*/1);
}

} // namespace
