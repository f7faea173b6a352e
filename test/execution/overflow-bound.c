// A kernel with a proved bound gets that much, and overflows if given less.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: %expect-stats %t.json 'stack_bytes_peak < 3 << 19'
// RUN: %fails %run --stack-size 16K -- %t 2>&1 | FileCheck %s
// CHECK: warpstack: stack overflow in kernel
// CHECK-NEXT: in function inner
// CHECK-NEXT: at least 2{{[0-9][0-9][0-9][0-9]}} bytes needed, 16384 available

#include "check.h"

#pragma omp declare target
NOINLINE int inner(int id) {
  char array[18000];
  fill(array, sizeof array, id);
  return holds(array, sizeof array, id);
}

NOINLINE int outer(int id) {
  char array[2000];
  fill(array, sizeof array, 1);
  return inner(id) && holds(array, sizeof array, 1);
}
#pragma omp end declare target

int main(void) {
  int good = 0;
#pragma omp target parallel for num_threads(4) reduction(+ : good)
  for (int i = 0; i < 4; i++)
    good += outer(i);
  EXPECT(good == 4);
  puts("ok");
}
