// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/hsa/HsaDriver.h"

namespace warpstack::hsa {
namespace {

Result<Driver> openDriver() {
  Driver driver;
  WARPSTACK_TRY(driver.library.open("libhsa-runtime64.so.1", "HSA runtime"));
#define WARPSTACK_FIND(member, symbol, type)                                   \
  WARPSTACK_TRY(driver.library.find(#symbol, driver.member));
  WARPSTACK_HSA_FUNCTIONS(WARPSTACK_FIND)
#undef WARPSTACK_FIND
  return driver;
}

FailureKind classify(Code code) {
  switch (code) {
  case ErrorOutOfResources:
    return FailureKind::OutOfMemory;
  case ErrorInvalidSymbolName:
    return FailureKind::NotFound;
  case ErrorIncompatibleArguments:
    return FailureKind::Incompatible;
  default:
    return FailureKind::Driver;
  }
}

} // namespace

Status Driver::check(Code code, const char *action) const {
  if (code == Success)
    return {};
  const char *text = nullptr;
  statusString(code, &text);
  return Failure{classify(code),
                 std::string(action) +
                     " failed: " + (text ? text : "unknown error") +
                     " (HSA status " + std::to_string(code) + ")",
                 code};
}

Result<const Driver *> loadDriver() {
  static const Result<Driver> &driver = *new Result<Driver>(openDriver());
  WARPSTACK_TRY(driver);
  return &*driver;
}

Result<DriverUse> useDriver() {
  Result<const Driver *> driver = loadDriver();
  WARPSTACK_TRY(driver);
  const Driver &hsa = **driver;
  // It says "out of resources" when there is no GPU.
  if (Status ready = hsa.check(hsa.init(), "hsa_init"); !ready)
    return Failure{FailureKind::NoDevice, ready.error().message};
  return DriverUse(&hsa, [](const Driver *used) { used->shutDown(); });
}

} // namespace warpstack::hsa
