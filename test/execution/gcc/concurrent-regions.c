// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Two regions of different shapes wait until both have started, and each still
// sees its own number of teams and threads.
//
// RUN: %cc -O2 %s -o %t && %small-device %passes-on-device %t

#include "check.h"

#include <omp.h>

enum { Trips = 12 };

// The regions map nothing, since a copy would wait for the running kernel.
#pragma omp declare target
int arrived, runs[Trips], teams, teamsByFormat, teamsOutside;
int threads, limit;

static void meet(void) {
  int mine = __atomic_fetch_add(&arrived, 1, __ATOMIC_SEQ_CST);
  while (__atomic_fetch_add(&arrived, 0, __ATOMIC_SEQ_CST) <= (mine | 1)) {
  }
}

static void countThreads(void) {
  limit = omp_get_thread_limit();
#pragma omp parallel
#pragma omp master
  threads = omp_get_num_threads();
}
#pragma omp end declare target

static void runPlainRegion(void) {
#pragma omp target
  {
    meet();
    teamsOutside = omp_get_num_teams();
    countThreads();
  }
}

static void runTeams(void) {
#pragma omp target teams num_teams(3) thread_limit(2)
  {
    if (omp_get_team_num() == 0)
      meet();
#pragma omp distribute parallel for
    for (int i = 0; i < Trips; i++) {
      __atomic_fetch_add(&runs[i], 1, __ATOMIC_RELAXED);
      if (i == 0) {
        char text[8];
        omp_capture_affinity(text, sizeof text, "%T");
        teamsByFormat = text[0] - '0';
        teams = omp_get_num_teams();
      }
    }
  }
}

int main(void) {
#pragma omp target
  countThreads();
#pragma omp target update from(threads, limit)
  int threadsAlone = threads, limitAlone = limit;
  EXPECT(threadsAlone > 2);

  // Either may be the last to write libgomp's variables.
  for (int round = 1; round <= 8; round++) {
#pragma omp parallel num_threads(2)
    omp_get_thread_num() == round % 2 ? runTeams() : runPlainRegion();
#pragma omp target update from(runs, teams, teamsByFormat, teamsOutside)
#pragma omp target update from(threads, limit)
    EXPECT(teams == 3 && teamsByFormat == 3 && teamsOutside == 1);
    EXPECT(threads == threadsAlone && limit == limitAlone);
    for (int i = 0; i < Trips; i++)
      EXPECT(runs[i] == round);
  }
  puts("ok");
}
