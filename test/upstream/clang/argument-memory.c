// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Helpers that are not inlined always get the same variable's address.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: FAIL line

#include "check.h"

#pragma omp declare target
static unsigned counter, total;

static __attribute__((noinline)) void bump(unsigned *number) { ++*number; }

static __attribute__((noinline)) void add(unsigned *sum, unsigned **term) {
  *sum += **term;
}
#pragma omp end declare target

int main(void) {
  unsigned counted = 0, added = 0;
#pragma omp target map(from : counted)
  {
    unsigned *pointer = &counter, **unused = &pointer;
    int fuel = 20;
    counter = 3;
    do
      bump(pointer);
    while ((*pointer)-- && fuel-- > 0);
    bump(pointer);
    counted = counter;
  }
#pragma omp target map(from : added)
  {
    unsigned term = 5, *pointer = &term, *sum = &total, **unused = &sum;
    total = 1;
    add(sum, &pointer);
    added = total;
  }
  EXPECT(counted == 4);
  EXPECT(added == 6);
  puts("ok");
}
