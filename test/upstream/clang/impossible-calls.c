// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Two parallel regions capture different numbers of variables, at -O1.
//
// RUN: %cc -O1 %s -o %t && %passes-on-device %t
// FAULT: ptxas.*(error|fatal)

#include "check.h"

int main(int argc, char **argv) {
  int good[2][4] = {0}, last = 0;
#pragma omp target teams num_teams(1) map(good, last)
  {
    int shared = argc;
#pragma omp parallel for num_threads(3) lastprivate(last)
    for (int i = 0; i < 4; i++)
      good[0][last = i] = shared;
  }
#pragma omp target parallel for map(good)
  for (int i = 0; i < 4; i++)
    good[1][i] = 1;
  for (int i = 0; i < 8; i++)
    EXPECT(good[i / 4][i % 4]);
  puts("ok");
}
