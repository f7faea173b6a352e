// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Only an exception's message needs a function, and the plugin drops that.
//
// RUN: %cxx -O2 %s -o %t && %passes-on-device %t
// FAULT: Stack dump|crash|Segmentation

#include "check.h"

#include <array>
#include <ctype.h>

#pragma omp declare target
static NOINLINE int square(int number) { return number * number; }
static NOINLINE int limitFor(int id) { return square(id) + 100; }

static int works(int id) {
  volatile int hidden = id;
  (isalpha)(hidden);
  if (hidden >= 100)
    std::__throw_out_of_range_fmt("%d", limitFor(hidden) + 1);
  return 1;
}
#pragma omp end declare target

MAIN_ON_THREADS(4, works)
