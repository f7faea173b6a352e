// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libgomp recurses for a region inside a region, though the program does not.
//
// REQUIRES: nvptx
// RUN: %cc -O0 %s -o %t && %passes-on-device %t
// RUN: not env WARPSTACK_HARDWARE_STACK_SIZE=512B %run -- %t deep 2>&1 \
// RUN:   | FileCheck %s
// RUN: %run -- %t deep | grep -x ok
// CHECK: warpstack: stack overflow in kernel
// CHECK: WARPSTACK_HARDWARE_STACK_SIZE

#include "check.h"

#pragma omp declare target
#define REGION(name, body)                                                     \
  int name(void) {                                                             \
    int sum = 0;                                                               \
    _Pragma("omp parallel num_threads(1) reduction(+ : sum)") sum += body + 1; \
    return sum;                                                                \
  }
REGION(one, 0)
REGION(two, one())
REGION(three, two())
REGION(four, three())
REGION(five, four())
#pragma omp end declare target

int main(int argc, char **argv) {
  int levels = 0;
#pragma omp target map(levels)
  levels = argc > 1 ? five() : two();
  EXPECT(levels == (argc > 1 ? 5 : 2));
  puts("ok");
}
