// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Idle stacks give way to the program's own memory, without a word, and teams
// share blocks when there is no room for a stack for each. On amdgcn libgomp
// takes 100 MiB for itself.
//
// RUN: %cc -O2 %s -o %t
// RUN: env GPUSIM_MEMORY=%if amdgcn %{360M%} %else %{256M%} \
// RUN:   %passes-on-device --stack-size 800K %t 2>&1 | count 0
// RUN: %expect-stats %t.json 'stack_allocations == 2' \
// RUN:   'stack_bytes_peak > 100 << 20'

#include "check.h"

#include <omp.h>

#define TEAMS 40

static void runTeams(int length) {
  int good[TEAMS] = {0};
#pragma omp target teams num_teams(TEAMS) map(good)
  {
    char array[length];
    fill(array, length, 3);
    good[omp_get_team_num()] += holds(array, length, 3);
  }
  for (int team = 0; team < TEAMS; team++)
    EXPECT(good[team] == 1);
}

int main(void) {
  runTeams(10);
  EXPECT(omp_target_alloc(200 << 20, omp_get_default_device()));
  runTeams(20);
  puts("ok");
}
