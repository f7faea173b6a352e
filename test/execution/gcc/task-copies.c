// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// libgomp puts the copies of tasks that it does not defer on the stack, however
// large and however many they are.
//
// RUN: %cc -O0 %s -o %t.O0 && %passes-on-device %t.O0
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// RUN: env WARPSTACK_TEST_TINY_SEGMENTS=1 %passes-on-device %t

#include "check.h"

int main(int argc, char **argv) {
  (void)argv;
  int few = 99 + argc, many = 1500000 + argc, tasks = 20000, last = 0;
  long sum = 0;
#pragma omp target map(sum, last)
  {
    char small[few], large[many];
    __builtin_memset(small, 1, few);
    large[many - 1] = 5;
#pragma omp taskloop if (0) firstprivate(small) shared(sum) num_tasks(tasks)
    for (int i = 0; i < tasks; i++)
      sum += small[i % few];
#pragma omp task if (0) firstprivate(large) shared(last)
    last = large[many - 1];
  }
  EXPECT(sum == tasks && last == 5);
  puts("ok");
}
