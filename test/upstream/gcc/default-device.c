// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The first construct is met in a parallel region, and offloading is mandatory.
//
// RUN: %cc -O2 %s -o %t && env OMP_TARGET_OFFLOAD=mandatory %passes-on-device %t
// FAULT: device not found

#include "check.h"

int main(void) {
  int sum = 0;
#pragma omp parallel num_threads(2) reduction(+ : sum)
#pragma omp target data map(sum)
#pragma omp target map(sum)
  sum++;
  EXPECT(sum == 2);
  puts("ok");
}
