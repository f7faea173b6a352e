// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMP's optimizer has every thread run the sequential part, and the first
// alone make its stores. The others must have read the old values by then.
// A function of another unit gets its guards only in the link.
//
// RUN: %cc -O2 -foffload-lto -c -DCALLEE %s -o %t.o
// RUN: %cc -O2 -foffload-lto %s %t.o -o %t && %passes-on-schedules %t
// FAULT: FAIL line|deadlock

#include "check.h"

enum { Trips = 256, Rounds = 8 };

void increment(int *number);

#ifdef CALLEE
NOINLINE void increment(int *number) { ++*number; }
#pragma omp declare target to(increment)
#else
static int countCalls(void) {
  int calls = 0;
#pragma omp target map(calls)
  {
    increment(&calls);
#pragma omp parallel num_threads(1)
    calls *= 2;
    increment(&calls);
  }
  return calls;
}

int main(void) {
  EXPECT(countCalls() == 3);
  int next = 1, isDue = 1, firstRounds = 0, sums[Trips] = {0};
#pragma omp target map(next, isDue, firstRounds, sums)
  for (int round = 0; round < Rounds; round++) {
    int ticket = next++;
    if (isDue) {
      isDue = 0;
      firstRounds++;
    }
#pragma omp parallel for firstprivate(ticket)
    for (int i = 0; i < Trips; i++)
      sums[i] += ticket;
  }
  EXPECT(firstRounds == 1);
  for (int i = 0; i < Trips; i++)
    EXPECT(sums[i] == Rounds * (Rounds + 1) / 2);
  puts("ok");
}
#endif
