// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One helper counts two locals down, and a loop's test changes a third.
//
// RUN: %cc -O1 %s -o %t && %passes-on-device %t
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: FAIL line

#include "check.h"

#pragma omp declare target
static __attribute__((noinline)) void lower(unsigned *number) { --*number; }

static unsigned lowerTwo(void) {
  unsigned first = 2, second = 2, *pointer = &second, **unused = &pointer;
  int fuel = 20;
  while (second < 3 && fuel-- > 0) {
    if (first) {
      lower(&first);
    } else {
      first--;
      lower(pointer);
    }
  }
  return *pointer * 1000 + first + !unused;
}

static int countRounds(void) {
  int spare = 7, left = 12, *cursor = &spare, **unused = &cursor, rounds = 0;
  for (int pass = 0; pass < 2; pass++) {
    cursor = cursor == &spare ? &left : &spare;
    while ((*cursor)--) {
      if (++rounds == 99 || *cursor < 3)
        break;
      cursor = &left;
    }
  }
  return rounds + !unused;
}
#pragma omp end declare target

int main(void) {
  unsigned lowered = 0;
  int rounds = 0;
#pragma omp target map(from : lowered, rounds)
  {
    lowered = lowerTwo();
    rounds = countRounds();
  }
  EXPECT(lowered == lowerTwo());
  EXPECT(rounds == countRounds());
  puts("ok");
}
