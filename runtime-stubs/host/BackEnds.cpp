// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/BackEnds.h"

#include "runtime-stubs/host/cuda/CudaDevice.h"
#include "runtime-stubs/host/hsa/HsaDevice.h"

namespace warpstack {
namespace {

struct BackEnd {
  const char *vendor;
  Result<int> (*count)();
  Result<std::unique_ptr<Device>> (*open)(int);
};
constexpr BackEnd BackEnds[] = {
    {"NVIDIA", cuda::countDevices, cuda::openDevice},
    {"AMD", hsa::countDevices, hsa::openDevice}};

/// A vendor that is absent has no devices. One whose driver is broken is an
/// error, since passing over it would give its numbers to other devices.
Result<int> countPresent(const BackEnd &backEnd, std::string &reasons) {
  Result<int> count = backEnd.count();
  if (!count && count.error().kind != FailureKind::NoDevice)
    return count;
  reasons += std::string(backEnd.vendor) + ": " +
             (count ? "no device" : count.error().message) + "; ";
  return count ? *count : 0;
}

Failure noDevices(const std::string &reasons) {
  return {FailureKind::NoDevice,
          reasons + "without a GPU, use `warpstack run --sim`"};
}

} // namespace

Result<int> countDevices() {
  int total = 0;
  std::string reasons;
  for (const BackEnd &backEnd : BackEnds) {
    Result<int> count = countPresent(backEnd, reasons);
    WARPSTACK_TRY(count);
    total += *count;
  }
  if (total)
    return total;
  return noDevices(reasons);
}

Result<std::unique_ptr<Device>> openDevice(int ordinal) {
  // A later vendor's driver is loaded only if the number reaches it.
  int total = 0;
  std::string reasons;
  for (const BackEnd &backEnd : BackEnds) {
    Result<int> count = countPresent(backEnd, reasons);
    WARPSTACK_TRY(count);
    if (ordinal >= total && ordinal - total < *count)
      return backEnd.open(ordinal - total);
    total += *count;
  }
  if (!total)
    return noDevices(reasons);
  return Failure{FailureKind::NoDevice, "there is no device " +
                                            std::to_string(ordinal) +
                                            " among " + std::to_string(total)};
}

} // namespace warpstack
