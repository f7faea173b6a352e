// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For the libraries that load an adapter from beside themselves.
#pragma once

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

} // namespace warpstack
