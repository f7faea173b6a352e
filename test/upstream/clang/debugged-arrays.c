// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A team shares an array of variable length, in a build with -g.
//
// RUN: %cc -O0 -g %s -o %t && %passes-on-device %t
// FAULT: Stack dump|crash|exit code 139

#include "check.h"

int main(int argc, char **argv) {
  int good[4] = {0};
#pragma omp target teams num_teams(1) map(good)
  {
    char array[argc + 7];
    fill(array, 8, 1);
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < 4; i++)
      good[i] = holds(array, 8, 1);
  }
  for (int i = 0; i < 4; i++)
    EXPECT(good[i]);
  puts("ok");
}
