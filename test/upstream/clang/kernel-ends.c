// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A kernel in generic mode ends right after a region, which must run once.
//
// RUN: %cc -O0 %s -o %t && %passes-on-schedules %t
// FAULT: runs == Threads

#include "check.h"

enum { Threads = 64 };

int main(void) {
  int runs = -1;
#pragma omp target map(runs)
  {
    runs = 0;
#pragma omp parallel num_threads(Threads)
#pragma omp atomic
    runs++;
  }
  EXPECT(runs == Threads);
  puts("ok");
}
