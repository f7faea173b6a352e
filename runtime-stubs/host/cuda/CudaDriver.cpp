// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/cuda/CudaDriver.h"

namespace warpstack::cuda {
namespace {

Result<Driver> openDriver() {
  Driver driver;
  WARPSTACK_TRY(driver.library.open("libcuda.so.1", "CUDA driver"));
#define WARPSTACK_FIND(member, symbol, ...)                                    \
  WARPSTACK_TRY(driver.library.find(#symbol, driver.member));
  WARPSTACK_CUDA_FUNCTIONS(WARPSTACK_FIND)
#undef WARPSTACK_FIND
#define WARPSTACK_FIND(member, symbol, ...)                                    \
  (void)driver.library.find(#symbol, driver.member);
  WARPSTACK_OPTIONAL_CUDA_FUNCTIONS(WARPSTACK_FIND)
#undef WARPSTACK_FIND
  return driver;
}

FailureKind classify(CUresult code) {
  switch (code) {
  case ErrorOutOfMemory:
    return FailureKind::OutOfMemory;
  case ErrorStubLibrary:
  case ErrorNoDevice:
    return FailureKind::NoDevice;
  case ErrorNoBinaryForGpu:
    return FailureKind::Incompatible;
  case ErrorNotFound:
    return FailureKind::NotFound;
  default:
    return FailureKind::Driver;
  }
}

} // namespace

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
