// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The length of an array in an inlined function turns out to be constant.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: FAIL line

#include "check.h"

#pragma omp declare target
static inline int withArray(int i, int length) {
  char array[length];
  fill(array, length, i);
  return array[i % length];
}

__attribute__((noipa)) void compute(double *out, int count) {
#pragma omp simd
  for (int i = 0; i < count; i++) {
    out[i] = withArray(i, 4);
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
