// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A vendor's library, opened at run time so that building needs no SDK.
#pragma once

#include "runtime-stubs/host/Result.h"

#include <dlfcn.h>

namespace warpstack {

class DriverLibrary {
public:
  /// `description` is for messages, such as "CUDA driver".
  Status open(const char *file, const char *description) {
    what = description;
    handle = dlopen(file, RTLD_LAZY);
    if (handle)
      return {};
    return Failure{FailureKind::NoDevice,
                   "no " + what + " (" + dlerror() + ")"};
  }

  template <typename Function>
  Status find(const char *symbol, Function *&function) const {
    function = reinterpret_cast<Function *>(dlsym(handle, symbol));
    if (function)
      return {};
    return Failure{FailureKind::NoDevice,
                   "the " + what + " is too old: it lacks " + symbol};
  }

private:
  void *handle = nullptr;
  std::string what;
};

} // namespace warpstack
