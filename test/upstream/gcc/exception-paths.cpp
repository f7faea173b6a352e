// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An object with a destructor lives across a call that might throw.
//
// RUN: %cxx -O0 %s -o %t && %passes-on-device %t
// FAULT: nonlocal goto|exception handling|_Unwind|__gxx|internal compiler error

#include "check.h"

#pragma omp declare target
struct Counter {
  ~Counter() { ++count; }
  int &count;
};

static void nothing() {}
void (*volatile mayThrow)() = nothing;

static int works(int) {
  int count = 0;
  {
    Counter counter = {count};
    mayThrow();
  }
  return count == 1;
}
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
