// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A parallel region inside one that has a single thread.
//
// On AMD, libgomp also prints a remark on each team that it puts on the heap.
// RUN: %cc -O2 %s -o %t
// RUN: %run --stats %t.json -- %t | tee %t.out && grep -x ok %t.out
// RUN: %expect-stats %t.json 'launches > 0'
// FAULT: deadlock|not responding

#include "check.h"

int main(int argc, char **argv) {
  int sum = 0;
#pragma omp target map(sum)
  for (int round = 0; round < 120; round++) {
#pragma omp parallel if (argc > 1)
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 10; i++)
      sum += i;
  }
  EXPECT(sum == 120 * 45);
  puts("ok");
}
