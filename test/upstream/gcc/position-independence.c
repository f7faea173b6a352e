// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A recursive function in position-independent code calls itself by an alias.
//
// RUN: %stock-cc -O2 -fPIC %s -o %t && %passes-on-device %t
// FAULT: alias

#include "check.h"

#pragma omp declare target
NOINLINE int walk(int depth) {
  return depth < 2 ? 1 : walk(depth - 1) ^ walk(depth - 2) * 3;
}
static int works(int id) { return walk(id % 2 + 1) == id % 2 + 1; }
#pragma omp end declare target

MAIN_ON_THREADS(2, works)
