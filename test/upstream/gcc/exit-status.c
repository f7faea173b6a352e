// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// One thread of a team calls exit.
//
// RUN: %cc -O2 %s -o %t
// RUN: { timeout 5 warpstack run --sim=%arch -- %t || echo status $?; } | tee /dev/stderr \
// RUN:   | grep -x 'status 3'
// FAULT: deadlock|status (1|5|124)

#include <omp.h>
#include <stdlib.h>

int main(int argc, char **argv) {
#pragma omp target teams distribute parallel for num_teams(2)
  for (int i = 0; i < 32; i++)
    if (i == 3 + argc)
      exit(omp_is_initial_device() ? 4 : 3);
  return 5;
}
