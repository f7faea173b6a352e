// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/ApiSupport.h"

#include "runtime-stubs/host/Statistics.h"

namespace warpstack {
namespace {
thread_local std::string lastError;
} // namespace

warpstack_status toApiStatus(const Status &status) {
  if (status)
    return WARPSTACK_SUCCESS;
  lastError = status.error().message;
  switch (status.error().kind) {
  case FailureKind::InvalidArgument:
    return WARPSTACK_ERROR_INVALID_ARGUMENT;
  case FailureKind::NoDevice:
    return WARPSTACK_ERROR_NO_DEVICE;
  case FailureKind::NotFound:
    return WARPSTACK_ERROR_NOT_FOUND;
  case FailureKind::Incompatible:
    return WARPSTACK_ERROR_INCOMPATIBLE;
  case FailureKind::OutOfMemory:
    return WARPSTACK_ERROR_OUT_OF_MEMORY;
  case FailureKind::StackOverflow:
    Statistics::get().write();
    return WARPSTACK_ERROR_STACK_OVERFLOW;
  case FailureKind::Driver:
    break;
  }
  return WARPSTACK_ERROR_DRIVER;
}

Status requireArguments(
    std::initializer_list<std::pair<const char *, const void *>> arguments) {
  for (const auto &[name, value] : arguments)
    if (!value)
      return Failure{FailureKind::InvalidArgument,
                     std::string("argument '") + name + "' is null"};
  return {};
}

} // namespace warpstack

const char *warpstack_last_error() { return warpstack::lastError.c_str(); }
