// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A cubin from a device link keeps its PTX, which the simulator runs.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: gpusim: .*PTX

#include "check.h"

int main(void) {
  int good = 0;
#pragma omp target map(from : good)
  good = 1;
  EXPECT(good);
  puts("ok");
}
