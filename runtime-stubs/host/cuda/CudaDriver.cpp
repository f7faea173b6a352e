// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/cuda/CudaDriver.h"

#include <dlfcn.h>

namespace warpstack::cuda {
namespace {

template <typename Function>
Status findSymbol(void *library, const char *symbol, Function *&function) {
  function = reinterpret_cast<Function *>(dlsym(library, symbol));
  if (function)
    return {};
  return Failure{FailureKind::NoDevice,
                 std::string("the CUDA driver is too old: it lacks ") + symbol};
}

Result<Driver> openDriver() {
  void *library = dlopen("libcuda.so.1", RTLD_LAZY);
  if (!library)
    return Failure{FailureKind::NoDevice,
                   std::string("no CUDA driver (") + dlerror() +
                       "); without a GPU, use `warpstack run --sim`"};
  Driver driver;
#define WARPSTACK_FIND(member, symbol, ...)                                    \
  WARPSTACK_TRY(findSymbol(library, #symbol, driver.member));
  WARPSTACK_CUDA_FUNCTIONS(WARPSTACK_FIND)
#undef WARPSTACK_FIND
  return driver;
}

FailureKind classify(CUresult code) {
  switch (code) {
  case ErrorOutOfMemory:
    return FailureKind::OutOfMemory;
  case ErrorNoDevice:
    return FailureKind::NoDevice;
  case ErrorNotFound:
    return FailureKind::NotFound;
  default:
    return FailureKind::Driver;
  }
}

} // namespace

Status Driver::check(CUresult code, const char *action) const {
  if (code == Success)
    return {};
  const char *text = nullptr;
  getErrorString(code, &text);
  return Failure{classify(code),
                 std::string(action) +
                     " failed: " + (text ? text : "unknown error") +
                     " (CUDA error " + std::to_string(code) + ")",
                 code};
}

Result<const Driver *> loadDriver() {
  static const Result<Driver> &driver = *new Result<Driver>(openDriver());
  WARPSTACK_TRY(driver);
  return &*driver;
}

} // namespace warpstack::cuda
