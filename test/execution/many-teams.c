// Every team of a grid far larger than the device runs once, with stacks for
// the resident blocks only.
//
// RUN: %cc -O2 %s -o %t
// RUN: env GPUSIM_MULTIPROCESSORS=2 %passes-on-device --stack-size 1K %t
// RUN: %expect-stats %t.json 'stack_bytes_peak < 8 << 20'

#include "check.h"

#include <omp.h>

enum { Teams = 3000 };
static int runs[Teams];

int main(void) {
#pragma omp target teams num_teams(Teams) thread_limit(1) map(runs)
  {
    int team = omp_get_team_num();
    char array[team % 8 + 1];
    fill(array, sizeof array, team);
    runs[team] += holds(array, sizeof array, team);
  }
  for (int team = 0; team < Teams; team++)
    EXPECT(runs[team] == 1);
  puts("ok");
}
