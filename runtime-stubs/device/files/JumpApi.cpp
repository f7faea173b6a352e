// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The two ends of a longjmp. The plugins add the way between them.
#include "runtime-stubs/device/files/Api.h"
#include "runtime-stubs/device/files/Platform.h"

namespace warpstack::device {

int gpu_land_jump(abi::JumpTarget *target, abi::JumpLanding *landing,
                  int site) {
  if (landing->site) {
    landing->site = 0;
    *errnoLocation() = landing->savedErrno;
    return landing->value;
  }
  *target = {reinterpret_cast<uint64_t>(landing), site};
  return 0;
}

void gpu_start_jump(const abi::JumpTarget *target, int value) {
  int &error = *errnoLocation();
  *at<abi::JumpLanding>(target->landing) = {target->site, value ? value : 1,
                                            error};
  error = abi::JumpingErrno;
}

} // namespace warpstack::device
