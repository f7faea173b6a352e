// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Calls that only the plugin's changes show to be dead: of a library function,
// and for an exception's message. AMD's back end must not meet their callees.
//
// RUN: %cxx -O2 %s -o %t && %passes-on-device %t

#include "check.h"

#include <array>
#include <ctype.h>

#pragma omp declare target
static NOINLINE int square(int number) { return number * number; }
static NOINLINE int limitFor(int id) { return square(id) + 100; }

static int isInRange(int id) {
  (isalpha)(id);
  if (id >= 100)
    std::__throw_out_of_range_fmt("%d", limitFor(id) + 1);
  return 1;
}

static int check(int id) {
  volatile int hidden = id;
  return isInRange(hidden);
}
#pragma omp end declare target

MAIN_ON_THREADS(4, check)
