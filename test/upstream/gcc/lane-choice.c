// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A simd loop has a `linear` variable.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: FAIL line

#include "check.h"

#pragma omp declare target
__attribute__((noipa)) void compute(double *out, int count) {
  int sum = 0;
#pragma omp simd linear(sum : 3)
  for (int i = 0; i < count; i++) {
    sum += 3;
    out[i] = sum;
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
