// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/cuda/CudaDriver.h"

#include <dlfcn.h>

namespace warpstack::cuda {
namespace {

template <typename Function>
Status findSymbol(const Driver &driver, const char *symbol,
                  Function *&function) {
  Result<void *> address = driver.find(symbol);
  WARPSTACK_TRY(address);
  function = reinterpret_cast<Function *>(*address);
  return {};
}

Result<Driver> openDriver() {
  void *library = dlopen("libcuda.so.1", RTLD_LAZY);
  if (!library)
    return Failure{FailureKind::NoDevice,
                   std::string("no CUDA driver (") + dlerror() +
                       "); without a GPU, use `warpstack run --sim`"};
  Driver driver;
  driver.library = library;
#define WARPSTACK_FIND(member, symbol, ...)                                    \
  WARPSTACK_TRY(findSymbol(driver, #symbol, driver.member));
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

Result<void *> Driver::find(const char *symbol) const {
  if (void *address = dlsym(library, symbol))
    return address;
  return Failure{FailureKind::NoDevice,
                 std::string("the CUDA driver is too old: it lacks ") + symbol};
}

CUcontext Driver::currentContext() const {
  CUcontext context = nullptr;
  ctxGetCurrent(&context);
  return context;
}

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
