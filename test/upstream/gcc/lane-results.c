// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A complex division in a simd loop has its result in memory.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: FAIL line

#include "check.h"

#include <complex.h>

#pragma omp declare target
__attribute__((noipa)) void compute(double *out, int count) {
#pragma omp simd
  for (int i = 0; i < count; i++) {
    out[i] = creal((i + 2.0 * I) / (count + i * I));
  }
}
#pragma omp end declare target

int main(void) {
  double device[40], host[40];
#pragma omp target map(from : device)
  compute(device, 40);
  compute(host, 40);
  for (int i = 0; i < 40; i++)
    EXPECT(device[i] - host[i] < 1e-9 && host[i] - device[i] < 1e-9);
  puts("ok");
}
