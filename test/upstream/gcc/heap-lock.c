// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Threads of several teams use the heap at once.
//
// RUN: %cc -O2 %s -o %t && %passes-on-schedules %t
// FAULT: Aborted|gpusim|good

#include "check.h"

int main(void) {
  int good = 0;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(4)  \
    reduction(+ : good)
  for (int i = 0; i < 24; i++) {
    char *volatile block = malloc(8);
    fill(block, 8, i);
    block = realloc(block, 200);
    good += holds(block, 8, i);
    free(block);
  }
  EXPECT(good == 24);
  puts("ok");
}
