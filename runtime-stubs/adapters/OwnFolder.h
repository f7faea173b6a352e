// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For the libraries that load an adapter from beside themselves.
#pragma once

#include <cstdio>
#include <dlfcn.h>
#include <optional>
#include <string>

namespace warpstack {

/// The folder of the library that holds `function`, with its final slash.
inline std::optional<std::string> folderOf(void (*function)()) {
  Dl_info library;
  if (!dladdr(reinterpret_cast<void *>(function), &library))
    return std::nullopt;
  std::string path = library.dli_fname;
  return path.erase(path.rfind('/') + 1);
}

/// Loads a shim that depends on `driver`, and returns its path. That fails, in
/// silence, where there is no driver; the offload runtime finds none either.
inline std::optional<std::string>
loadShimBeside(void (*function)(), const char *shim, const char *driver) {
  std::optional<std::string> folder = folderOf(function);
  if (!folder)
    return std::nullopt;
  std::string path = *folder + shim;
  if (dlopen(path.c_str(), RTLD_LAZY | RTLD_NODELETE))
    return path;
  std::string reason = dlerror();
  if (dlopen(driver, RTLD_LAZY))
    std::fprintf(stderr, "warpstack: cannot load %s: %s\n", path.c_str(),
                 reason.c_str());
  return std::nullopt;
}

} // namespace warpstack
