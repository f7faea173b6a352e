// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Two kernels that share a variable, so they stay in one image. That image also
// gets fibonacci from the other source, and a soft stack for its recursion.
#include "device.h"

static unsigned totals[8];

KERNEL void accumulate(unsigned *out) {
  out[THREAD] = totals[THREAD] += fibonacci(THREAD + 5);
}

KERNEL void report(unsigned *out) { out[THREAD] = totals[THREAD]; }
