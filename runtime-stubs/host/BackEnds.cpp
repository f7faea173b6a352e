// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/host/BackEnds.h"

#include "runtime-stubs/host/cuda/CudaDevice.h"
#include "runtime-stubs/host/hsa/HsaDevice.h"

#include <functional>

namespace warpstack {
namespace {

/// One vendor's. Its driver stays initialized for as long as this lasts.
struct Devices {
  int count = 0;
  std::function<Result<std::unique_ptr<Device>>(int)> open{};
};

Result<Devices> findCudaDevices() {
  Result<int> count = cuda::countDevices();
  WARPSTACK_TRY(count);
  return Devices{*count, cuda::openDevice};
}

Result<Devices> findHsaDevices() {
  Result<hsa::DriverUse> use = hsa::useDriver();
  WARPSTACK_TRY(use);
  auto gpus = hsa::findGpus(**use);
  WARPSTACK_TRY(gpus);
  return Devices{static_cast<int>(gpus->size()),
                 [use = *use, gpus = *gpus](int ordinal) {
                   return hsa::HsaDevice::create(gpus[ordinal], use);
                 }};
}

struct BackEnd {
  const char *vendor;
  Result<Devices> (*find)();
};
constexpr BackEnd BackEnds[] = {{"NVIDIA", findCudaDevices},
                                {"AMD", findHsaDevices}};

/// A vendor that is absent has no devices. One whose driver is broken is an
/// error, since passing over it would give its numbers to other devices.
Result<Devices> findPresent(const BackEnd &backEnd, std::string &reasons) {
  Result<Devices> found = backEnd.find();
  if (!found && found.error().kind != FailureKind::NoDevice)
    return found;
  reasons += std::string(backEnd.vendor) + ": " +
             (found ? "no device" : found.error().message) + "; ";
  return found ? *found : Devices();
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
    Result<Devices> found = findPresent(backEnd, reasons);
    WARPSTACK_TRY(found);
    total += found->count;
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
    Result<Devices> found = findPresent(backEnd, reasons);
    WARPSTACK_TRY(found);
    if (ordinal >= total && ordinal - total < found->count)
      return found->open(ordinal - total);
    total += found->count;
  }
  if (!total)
    return noDevices(reasons);
  return Failure{FailureKind::NoDevice, "there is no device " +
                                            std::to_string(ordinal) +
                                            " among " + std::to_string(total)};
}

} // namespace warpstack
