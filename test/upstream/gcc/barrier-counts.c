// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Threads go quickly from the barrier of one scheduled loop to that of the
// next.
//
// RUN: %cc -O2 %s -o %t && %passes-on-schedules %t
// FAULT: FAIL line|gpusim
#include "check.h"
int main(void) {
  enum { Rounds = 60, Trips = 9 };
  int runs[Trips] = {0};
#pragma omp target parallel map(runs)
  for (int round = 0; round < Rounds; round++) {
#pragma omp for schedule(dynamic, 1000)
    for (int i = 0; i < Trips; i++)
      runs[i]++;
#pragma omp barrier
#pragma omp for schedule(guided)
    for (int i = 0; i < Trips; i++)
      runs[i]++;
  }
  for (int i = 0; i < Trips; i++)
    EXPECT(runs[i] == 2 * Rounds);
  puts("ok");
}
