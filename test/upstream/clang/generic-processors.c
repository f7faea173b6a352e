// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The GPU belongs to a generic processor, which the HSA runtime lists last.
//
// REQUIRES: amdgcn
// RUN: warpstack cc %clang -O2 -fopenmp --offload-arch=gfx942 \
// RUN:   -I %S/../../Inputs %s -o %t
// RUN: %passes-on-device --sim=gfx942 %t
// FAULT: failure of target construct while offloading is mandatory

#include "check.h"

int main(int argc, char **argv) {
  int twice = 0;
#pragma omp target map(from : twice)
  twice = 2 * argc;
  EXPECT(twice == 2);
  puts("ok");
}
