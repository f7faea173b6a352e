// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Threads of several teams use newlib's heap at once, as Fortran does.
//
// RUN: %cc -O2 %s -o %t && %passes-on-schedules %t
// FAULT: Aborted|gpusim|good

#include "check.h"

#pragma omp declare target
// The plugin sends the standard names to another heap.
// This one is weak since the host lacks it.
__attribute__((weak)) void *reallocf(void *, size_t);
#pragma omp end declare target

int main(void) {
  int good = 0;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(4)  \
    reduction(+ : good)
  for (int i = 0; i < 24; i++) {
    char *volatile block = reallocf(NULL, 8);
    fill(block, 8, i);
    block = reallocf(block, 200);
    good += holds(block, 8, i);
    free(block);
  }
  EXPECT(good == 24);
  puts("ok");
}
