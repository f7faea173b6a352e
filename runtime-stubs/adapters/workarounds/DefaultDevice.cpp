// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "runtime-stubs/adapters/workarounds/DefaultDevice.h"

#include "entry-abi/workarounds/Runtime.h"
#include "runtime-stubs/adapters/libgomp/Libgomp.h"

#include <climits>

extern "C" {
int omp_get_default_device();
int omp_get_num_devices();
void omp_set_default_device(int);
}

void warpstack::settleDefaultDevice(int device) {
  constexpr int DefaultDevice = -1, NotSettled = INT_MIN;
  static const bool isOn = workarounds::isOnInRuntime("default-device");
  if (isOn && device == DefaultDevice &&
      WARPSTACK_LIBGOMP(omp_get_default_device)() == NotSettled &&
      WARPSTACK_LIBGOMP(omp_get_num_devices)() > 0)
    WARPSTACK_LIBGOMP(omp_set_default_device)(0);
}

// GompStreams.cpp has GOMP_target_ext.
#pragma GCC visibility push(default)
extern "C" {

void GOMP_target_data_ext(int device, size_t count, void **addresses,
                          size_t *sizes, unsigned short *kinds) {
  warpstack::settleDefaultDevice(device);
  WARPSTACK_LIBGOMP(GOMP_target_data_ext)(device, count, addresses, sizes,
                                          kinds);
}

void GOMP_target_update_ext(int device, size_t count, void **addresses,
                            size_t *sizes, unsigned short *kinds,
                            unsigned flags, void **dependences) {
  warpstack::settleDefaultDevice(device);
  WARPSTACK_LIBGOMP(GOMP_target_update_ext)(device, count, addresses, sizes,
                                            kinds, flags, dependences);
}

void GOMP_target_enter_exit_data(int device, size_t count, void **addresses,
                                 size_t *sizes, unsigned short *kinds,
                                 unsigned flags, void **dependences) {
  warpstack::settleDefaultDevice(device);
  WARPSTACK_LIBGOMP(GOMP_target_enter_exit_data)(
      device, count, addresses, sizes, kinds, flags, dependences);
}

} // extern "C"
#pragma GCC visibility pop
