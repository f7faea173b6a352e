// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Parallel regions that capture different numbers of variables, at the levels
// where the optimizer calls each from every case of the runtime's switch.
//
// RUN: %cc -O1 %s -o %t && %passes-on-device %t
// RUN: %cc -Og -g %s -o %t && %passes-on-device %t

#include "check.h"

#pragma omp declare target
static NOINLINE int works(int bytes) {
  char array[bytes + 1];
  fill(array, bytes + 1, bytes);
  return holds(array, bytes + 1, bytes);
}
#pragma omp end declare target

int main(void) {
  int good[3][4] = {}, last = 0;
#pragma omp target teams num_teams(1) map(good, last)
  {
    int shared = works(3);
#pragma omp parallel for num_threads(3) lastprivate(last)
    for (int i = 0; i < 4; i++)
      good[0][last = i] = works(shared + i);
  }
#pragma omp target parallel for map(good)
  for (int i = 0; i < 4; i++)
    good[1][i] = works(i);
#pragma omp target teams distribute parallel for map(good)
  for (int i = 0; i < 4; i++)
    good[2][i] = works(i);
  for (int i = 0; i < 12; i++)
    EXPECT(good[i / 4][i % 4]);
  EXPECT(last == 3);
  puts("ok");
}
