// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The control variables that libgomp keeps for each device.
//
// REQUIRES: gcc-13+
// RUN: %cc -O2 %s -o %t
// RUN: %small-device SIMULATED_ARCH=%arch,%arch OMP_NUM_TEAMS_DEV_1=3 \
// RUN:   %passes-on-device %t

#include "check.h"

#include <omp.h>

static int countTeams(int device) {
  int teams = 0, trips = 0;
#pragma omp target teams distribute device(device) map(teams)                  \
    reduction(+ : trips)
  for (int i = 0; i < 100; i++) {
    trips++;
    if (i == 0)
      teams = omp_get_num_teams();
  }
  EXPECT(trips == 100);
  return teams;
}

int main(void) {
  for (int device = 0; device < 2; device++) {
    int number = -1;
#pragma omp target device(device) map(number)
    number = omp_get_device_num();
    EXPECT(number == device);
  }
  EXPECT(countTeams(1) == 3);
#pragma omp target device(0)
  omp_set_num_teams(2);
  EXPECT(countTeams(0) == 2 && countTeams(1) == 3);
  puts("ok");
}
