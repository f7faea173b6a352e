// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The link shows OpenMP's optimizer that a block can move from the heap to the
// stack. By then the calls that change it are marked as touching no local.
//
// RUN: %cc -O2 -foffload-lto -c -DCALLEE %s -o %t.o
// RUN: %cc -O2 -foffload-lto %s %t.o -o %t && %passes-on-device %t
// FAULT: result == 5

#include "check.h"

#include <stdlib.h>

void decrement(int *number);

#ifdef CALLEE
NOINLINE void decrement(int *number) { --*number; }
#pragma omp declare target to(decrement)
#else
int main(void) {
  int result = 0;
#pragma omp target map(result)
  {
    int *number = malloc(sizeof *number);
    *number = 1;
    decrement(number);
    *number += 6;
    decrement(number);
    result = *number;
    free(number);
  }
  EXPECT(result == 5);
  puts("ok");
}
#endif
