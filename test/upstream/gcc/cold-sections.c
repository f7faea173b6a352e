// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Much code lies on each side of a function that has an unlikely block.
// From GCC 15 on, that block moves away only if there are no unwind tables.
//
// REQUIRES: amdgcn
// RUN: %cc -O2 -fno-asynchronous-unwind-tables %s -o %t
// RUN: %passes-on-device %t
// FAULT: R_AMDGPU_REL16 out of range

#include "check.h"

#define PADDING(name)                                                          \
  __attribute__((noipa, no_reorder)) void name(void) {                         \
    asm volatile(".fill 40000, 4, 0");                                         \
  }

#pragma omp declare target
PADDING(before)

__attribute__((noipa, cold)) int rarely(int number) { return -number; }

__attribute__((noipa, no_reorder)) int mostly(int number) {
  if (number < 0)
    number = 3 * rarely(number);
  return number + 1;
}

PADDING(after)
#pragma omp end declare target

int main(int argc, char **argv) {
  int sum = 0;
#pragma omp target map(sum)
  {
    sum = mostly(argc) + mostly(-argc);
    if (argc > 9)
      before(), after();
  }
  EXPECT(sum == 6);
  puts("ok");
}
