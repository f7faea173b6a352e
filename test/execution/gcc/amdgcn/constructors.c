// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Constructors and destructors run in GCC's prebuilt kernels, with checks.
//
// RUN: %cc -O2 -DBYTES=500000 %s -o %t && %run -- %t | FileCheck %s
// CHECK: constructed 1
// CHECK: destroyed on the device 1
//
// RUN: %cc -O2 -DBYTES=5000000 %s -o %t
// RUN: %fails %run -- %t 2>&1 | FileCheck %s --check-prefix=OVERFLOW
// OVERFLOW: warpstack: stack overflow
// OVERFLOW: in function work

#include "check.h"

#include <omp.h>

#pragma omp declare target
int constructed;

NOINLINE int work(long bytes) {
  char array[bytes];
  fill(array + bytes - 8, 8, 1);
  return holds(array + bytes - 8, 8, 1);
}

__attribute__((constructor)) void construct(void) {
  constructed = !omp_is_initial_device() && work(BYTES);
}

__attribute__((destructor)) void destroy(void) {
  if (!omp_is_initial_device())
    printf("destroyed on the device %d\n", work(BYTES));
}
#pragma omp end declare target

int main(void) {
  int seen = 0;
#pragma omp target map(from : seen)
  seen = constructed;
  printf("constructed %d\n", seen);
}
