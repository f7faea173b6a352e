// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Distributions build with -fstack-protector-strong.
//
// RUN: %cc -O2 -fstack-protector-strong %s -o %t && %passes-on-device %t
// FAULT: __stack_chk|internal compiler error

#include "check.h"

#pragma omp declare target
static NOINLINE int works(int id) {
  char array[40];
  fill(array, sizeof array, id);
  return holds(array, sizeof array, id);
}
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
