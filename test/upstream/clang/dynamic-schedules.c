// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Several warps share a loop that is scheduled as it runs.
//
// RUN: %cc -O2 %s -o %t && %passes-on-schedules %t
// FAULT: deadlock|gpusim

#include "check.h"

int main(void) {
  int trips[1000] = {0}, last = 0;
#pragma omp target parallel for schedule(dynamic, 3) num_threads(256)          \
    lastprivate(last) map(trips, last)
  for (int i = 0; i < 1000; i++)
    trips[last = i]++;
  for (int i = 0; i < 1000; i++)
    EXPECT(trips[i] == 1);
  EXPECT(last == 999);
  puts("ok");
}
