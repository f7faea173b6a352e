// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A region calls, through the host's pointer, a function that needs a stack.
//
// REQUIRES: gcc-14+
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: %cc -O2 %s -o %t -Wl,--gc-sections && %passes-on-device %t
// RUN: %fails %run --stack-size 4K -- %t large 2>&1 | grep 'in function sum'

#include "check.h"

#include <omp.h>

#pragma omp begin declare target indirect
int sum(int count) {
  volatile int values[count];
  int total = 0;
  for (int i = 0; i < count; i++)
    total += values[i] = i;
  return omp_is_initial_device() ? -1 : total;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  int (*volatile pointer)(int) = sum;
  int (*function)(int) = pointer, result = 0;
#pragma omp target map(result) firstprivate(function)
  result = function(argc > 1 ? 10000 : 100);
  EXPECT(result == 4950);
  puts("ok");
}
