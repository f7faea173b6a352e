// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// newlib finds each wave's state, and its frames fit above a full stack.
//
// RUN: %cc -O2 %s -lm -o %t && %run --stack-size 8K -- %t | FileCheck %s
// CHECK:         host
// CHECK-COUNT-8: 125 -852200
// CHECK-NEXT:    host again
//
// The team's other threads do not spoil the status.
// RUN: { %run -- %t exit > %t.out 2>&1; test $? = 7; } && echo host | diff - %t.out

#include "check.h"

#include <math.h>
#include <omp.h>
#include <wchar.h>

int main(int argc, char **argv) {
  int good = 0, bytes = 5500 + argc;
  double angle = 1e22 * argc;
  puts("host");
  if (argc > 1) {
#pragma omp target
    exit(7);
  }
#pragma omp target parallel num_threads(8) reduction(+ : good)
  {
    int id = omp_get_thread_num();
    char array[bytes];
    fill(array, bytes, id);
    srand48(5);
    long first = lrand48();
    srand48(5);
#pragma omp barrier
    // The file library takes strtod over, but not wcstod, which calls newlib's.
    printf("%d %d\n", (int)(wcstod(L"1.25e300", NULL) / 1e298 + 0.5),
           (int)(sin(angle) * 1e6));
    good += !omp_is_initial_device() && lrand48() == first;
#pragma omp barrier
    good += holds(array, bytes, id);
  }
  EXPECT(good == 16);
  puts("host again");
}
