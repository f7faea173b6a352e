// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A simd loop's body declares an array.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: FAIL line

#include "check.h"

#pragma omp declare target
__attribute__((noipa)) void compute(double *out, int count) {
#pragma omp simd
  for (int i = 0; i < count; i++) {
    char array[8];
    fill(array, 8, i);
    out[i] = array[i % 8];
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
