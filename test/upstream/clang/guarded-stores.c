// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenMP's optimizer has every thread run the sequential part, and the first
// alone make its stores. The others must have read the old values by then.
//
// RUN: %cc -O2 %s -o %t && %passes-on-schedules %t
// FAULT: FAIL line|deadlock

#include "check.h"

enum { Trips = 256, Rounds = 8 };

int main(void) {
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
