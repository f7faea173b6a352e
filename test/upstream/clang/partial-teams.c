// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Regions with barriers and a reduction on a part of the block, each followed
// by a region on all of it.
//
// RUN: %cc -O2 %s -o %t && %passes-on-schedules %t
// FAULT: FAIL line|deadlock

#include "check.h"

#include <omp.h>

enum { Size = 200, Rounds = 5 };

static void runOn(int threads) {
  int counts[Size] = {0}, copies[Size] = {0}, sum = 0, got = 0;
#pragma omp target map(counts, copies, sum, got)
  {
#pragma omp parallel num_threads(threads)
    {
#pragma omp master
      got = omp_get_num_threads();
      for (int round = 0; round < Rounds; round++) {
#pragma omp for
        for (int i = 0; i < Size; i++)
          counts[round % 2 ? i : Size - 1 - i]++;
      }
#pragma omp for reduction(+ : sum)
      for (int i = 0; i < Size; i++)
        sum += counts[Size - 1 - i];
    }
#pragma omp parallel for
    for (int i = 0; i < Size; i++)
      copies[i] = counts[Size - 1 - i] + sum;
  }
  EXPECT(got == threads);
  for (int i = 0; i < Size; i++)
    EXPECT(copies[i] == Rounds + Size * Rounds);
}

int main(void) {
  const int teams[] = {1, 5, 39, 64, 100};
  for (int i = 0; i < 5; i++)
    runOn(teams[i]);
  puts("ok");
}
