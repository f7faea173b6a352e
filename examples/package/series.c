// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Two kernels that share nothing, so each gets an image of its own.
#include "device.h"

unsigned fibonacci(unsigned n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

KERNEL void squares(unsigned *out) { out[THREAD] = THREAD * THREAD; }

KERNEL void cubes(unsigned *out) { out[THREAD] = THREAD * THREAD * THREAD; }
