// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Every team of num_teams runs once, also when stacks exist for only a few.
//
// RUN: %cc -O2 %if amdgcn %{ -DFORGETS_TEAMS %} %s -o %t
// RUN: for seed in 1 2; do env GPUSIM_SEED=$seed \
// RUN:   %passes-on-device --stack-size 4K --memory-limit 1M %t || exit; done
// RUN: %expect-stats %t.json 'stack_bytes_peak <= 1 << 20'

#include "check.h"

#include <omp.h>

enum { Teams = 101, Threads = 3 };

int main(int argc, char **argv) {
  int seen[Teams][Threads] = {{0}}, length = 8 + argc;
#pragma omp target teams num_teams(Teams) thread_limit(Threads) map(seen)
#pragma omp parallel
  {
    char array[length];
    fill(array, length, omp_get_team_num());
    seen[omp_get_team_num()][omp_get_thread_num()] +=
        holds(array, length, omp_get_team_num()) * omp_get_num_teams();
  }
  for (int team = 0; team < Teams; team++)
    for (int thread = 0; thread < Threads; thread++)
      EXPECT(seen[team][thread] == Teams);

  int sum = 0;
#pragma omp target teams distribute parallel for num_teams(Teams)              \
    thread_limit(Threads) reduction(+ : sum)
  for (int i = 0; i < 1000; i++)
    sum += i;
  EXPECT(sum == 499500);

  // On nvptx libgomp still gives the last region's number of teams.
  int team = -1, teams = -1;
#pragma omp target map(team, teams)
  team = omp_get_team_num(), teams = omp_get_num_teams();
  EXPECT(team == 0);
#ifdef FORGETS_TEAMS
  EXPECT(teams == 1);
#endif
  puts("ok");
}
