// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Regions that a thread runs alone, in loops that take a team several rounds.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: %if nvptx %{ %cc -O1 -fno-offload-lto %s -o %t && %passes-on-device %t %}
// FAULT: FAIL line|gpusim

#include "check.h"

#include <omp.h>

enum { Size = 300 };

#pragma omp declare target
/// As a library that was written for a CPU has it.
static int addUp(int count) {
  int sum = 0, levels = 0;
#pragma omp parallel
  {
#pragma omp for reduction(+ : sum)
    for (int i = 0; i < count; i++)
      sum += i;
#pragma omp single
    levels += omp_get_level();
  }
  return sum * 10 + levels;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  int sums[Size] = {0}, counts[Size] = {0}, copies[Size] = {0};
#pragma omp target teams distribute parallel for map(sums) num_teams(2)        \
    thread_limit(64)
  for (int i = 0; i < Size; i++) {
    int *sum = &sums[i];
    if (i % 3) {
      *sum += addUp(5);
    } else {
#pragma omp task
      *sum += 102;
    }
  }
  for (int i = 0; i < Size; i++)
    EXPECT(sums[i] == 102);

#pragma omp target map(counts, copies)
  {
#pragma omp parallel for if (argc > 5)
    for (int i = 0; i < Size; i++) {
#pragma omp atomic
      counts[i] += 1 + omp_in_parallel();
    }
#pragma omp parallel for
    for (int i = 0; i < Size; i++)
      copies[i] += counts[Size - 1 - i] + omp_in_parallel();
  }
  for (int i = 0; i < Size; i++)
    EXPECT(copies[i] == 2);

  // More than the runtime's own heap has room for on AMD.
  int total = 0;
#pragma omp target parallel for reduction(+ : total) num_threads(64)
  for (int i = 0; i < 64 * 400; i++)
    total += addUp(0);
  EXPECT(total == 2 * 64 * 400);
  puts("ok");
}
