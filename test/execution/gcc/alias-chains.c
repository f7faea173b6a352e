// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Aliases of aliases, declared in either order.
//
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t.O2 && %passes-on-device %t.O2

#include "check.h"

#define ALIAS(target) __attribute__((alias(#target)))

// Only their use in the region makes these device code.
NOINLINE int triple(int value) { return 3 * value; }
int second(int) ALIAS(triple);
int third(int) ALIAS(second);
static int fourth(int) ALIAS(third);

#pragma omp declare target
int outermost(int) ALIAS(weakMiddle);
__attribute__((weak)) int weakMiddle(int) ALIAS(next);
NOINLINE int next(int value) { return value + 1; }
#pragma omp end declare target

int main(int count, char **words) {
  int sum = 0;
#pragma omp target map(from : sum)
  {
    int (*volatile pointer)(int) = third;
    sum = fourth(count) + pointer(10) + outermost(100);
  }
  EXPECT(sum == 3 + 30 + 101);
  puts("ok");
}
