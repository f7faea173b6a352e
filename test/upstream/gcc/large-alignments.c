// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A local is aligned to more than 1 KiB, and a callee has a frame beside it.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: FAIL line|gpusim

#include "check.h"

#pragma omp declare target
static NOINLINE int overwrite(int id) {
  char other[9000];
  fill(other, sizeof other, -id);
  return holds(other, sizeof other, -id);
}

static NOINLINE int works(int id) {
  _Alignas(4096) char array[100], second[2000];
  fill(array, sizeof array, id + 1);
  fill(second, sizeof second, id);
  return overwrite(id) && holds(array, sizeof array, id + 1) &&
         holds(second, sizeof second, id);
}
#pragma omp end declare target

MAIN_ON_THREADS(8, works)
