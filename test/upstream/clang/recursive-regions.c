// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A region runs another, so the runtime's routine for that calls itself.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: FAIL line|hardware stack overflow|private memory

#include "check.h"

int main(void) {
  int sums[64] = {0};
#pragma omp target teams distribute parallel for map(sums) num_teams(1)
  for (int i = 0; i < 64; i++) {
    int sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int term = 0; term <= i; term++)
      sum += term;
    sums[i] = sum;
  }
  for (int i = 0; i < 64; i++)
    EXPECT(sums[i] == i * (i + 1) / 2);
  puts("ok");
}
