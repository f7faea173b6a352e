// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A team of four shares an array on the soft stack.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: FAIL line|gpusim

#include "check.h"

#include <omp.h>

int main(int argc, char **argv) {
  int good[4] = {0};
#pragma omp target teams num_teams(1) map(good)
  {
    char array[argc + 7];
    fill(array, 8, 1);
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < 4; i++)
      good[i] = holds(array, 8, 1) && omp_get_num_threads() == 4;
  }
  for (int i = 0; i < 4; i++)
    EXPECT(good[i]);
  puts("ok");
}
