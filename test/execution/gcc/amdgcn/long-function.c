// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A branch reaches 128 KiB, so a longer function has its reports in line.
//
// RUN: %cc -O1 %s -o %t && %passes-on-device %t
// RUN: %fails %run --stack-size 4K -- %t 2>&1 | FileCheck %s
// RUN: %fails %run --stack-size 12K -- %t 2>&1 | FileCheck %s
// CHECK: warpstack: stack overflow in kernel
// CHECK-NEXT: in function lengthy

#include "check.h"

#pragma omp declare target
NOINLINE int lengthy(int id) {
  char fixed[8000], variable[8000 + id];
  fill(fixed, 8, id);
  fill(variable, 8, -id);
  volatile int sum = 0;
#define TEN(x) x x x x x x x x x x
  TEN(TEN(TEN(sum += id; sum ^= 5; sum -= id;)))
  return holds(fixed, 8, id) && holds(variable, 8, -id);
}
#pragma omp end declare target

int main(int argc, char **argv) {
  int good = 0;
#pragma omp target map(from : good)
  good = lengthy(argc);
  EXPECT(good);
  puts("ok");
}
