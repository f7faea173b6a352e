// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// __builtin_longjmp puts the stack pointer back: the next alloca continues the
// even row of those before the jump.
//
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t.O2 && %passes-on-device %t.O2

#include "check.h"

#pragma omp declare target
static NOINLINE void jumpFromBelow(void **place, int bytes) {
  fill(__builtin_alloca(bytes + 100), bytes + 100, 0);
  __builtin_longjmp(place, 1);
}

static NOINLINE int continuesRow(int bytes) {
  void *place[5];
  char *volatile first = __builtin_alloca(bytes);
  char *volatile second = __builtin_alloca(bytes);
  fill(first, bytes, 1);
  fill(second, bytes, 2);
  if (!__builtin_setjmp(place))
    jumpFromBelow(place, bytes);
  char *volatile third = __builtin_alloca(bytes);
  fill(third, bytes, 3);
  return third - second == second - first && (long)third % 16 == 0 &&
         holds(first, bytes, 1) && holds(second, bytes, 2);
}
#pragma omp end declare target

MAIN_ON_THREADS(26, continuesRow)
