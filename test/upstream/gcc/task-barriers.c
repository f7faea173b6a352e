// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Tasks that wait for tasks, and a taskloop, while the team is at a barrier.
//
// RUN: %cc -O2 %s -o %t && %passes-on-schedules %t
// FAULT: deadlock

#include "check.h"

#pragma omp declare target
static long fibonacci(int n) {
  long first, second;
  if (n < 2)
    return n;
#pragma omp task shared(first)
  first = fibonacci(n - 1);
#pragma omp task shared(second)
  second = fibonacci(n - 2);
#pragma omp taskwait
  return first + second;
}
#pragma omp end declare target

int main(void) {
  long result = 0, squares[256] = {0};
#pragma omp target map(result)
#pragma omp parallel num_threads(4)
#pragma omp single
  result = fibonacci(4);
  EXPECT(result == 3);

#pragma omp target map(squares)
#pragma omp parallel
#pragma omp single
#pragma omp taskloop num_tasks(8)
  for (int i = 0; i < 256; i++)
    squares[i] = i * i;
  for (int i = 0; i < 256; i++)
    EXPECT(squares[i] == i * i);
  puts("ok");
}
