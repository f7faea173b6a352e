// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A program requires reverse offload, and names no processor.
//
// REQUIRES: gcc-13+
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: requires at least 'sm_35'
#pragma omp requires reverse_offload

#include "check.h"
int main(void) {
  int steps = 0;
#pragma omp target map(steps)
  {
#pragma omp target device(ancestor : 1) map(always, tofrom : steps)
    steps++;
    steps++;
  }
  EXPECT(steps == 2);
  puts("ok");
}
