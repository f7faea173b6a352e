// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A jump out of deep calls comes back to the limit of its own segment.
//
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: env WARPSTACK_TEST_TINY_SEGMENTS=1 %passes-on-device %t

#include "check.h"

#pragma omp declare target
static NOINLINE int dive(void **buffer, int depth) {
  char mine[100000];
  fill(mine, 8, depth);
  if (depth == 0 && buffer)
    __builtin_longjmp(buffer, 1);
  return depth == 0 || (dive(buffer, depth - 1) && holds(mine, 8, depth));
}

static NOINLINE int works(int id) {
  void *buffer[5];
  if (__builtin_setjmp(buffer) == 0) {
    dive(buffer, 30);
    return 0;
  }
  return dive(NULL, 60 + id);
}
#pragma omp end declare target

MAIN_ON_THREADS(2, works)
