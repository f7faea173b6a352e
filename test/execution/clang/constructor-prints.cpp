// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Device constructors print, in their order, and beside a stack.
//
// RUN: %cxx -O0 %s -o %t.O0 && %run -- %t.O0 | FileCheck %s
// RUN: %cxx -O2 %s -o %t && %run -- %t | FileCheck %s

#include "check.h"

#include <omp.h>

#pragma omp declare target
struct Greeter {
  explicit Greeter(int length) {
    char array[length];
    fill(array, length, 1);
    if (!omp_is_initial_device())
      printed = printf("built %d: %d\n", length, holds(array, length, 1));
  }
  int printed = 0;
};

// CHECK: built 100: 1
// CHECK-NEXT: built 2000: 1
Greeter first(100), second(2000);
#pragma omp end declare target

int main() {
  int printed = 0;
#pragma omp target map(printed)
  printed = first.printed > 0 && second.printed > 0;
  // CHECK-NEXT: printed 1
  printf("printed %d\n", printed);
}
