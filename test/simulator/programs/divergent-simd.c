// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lanes that loop for different lengths, then reduce through shuffles.
#include <omp.h>
#include <stdio.h>

enum { N = 1000 };

#pragma omp declare target
// GCC gives this a frame in local memory, through one stack pointer a warp.
__attribute__((noinline)) static int collatzSteps(unsigned long n) {
  volatile int steps[2] = {0, 0};
  for (; n != 1; n = n % 2 ? 3 * n + 1 : n / 2)
    ++steps[n % 2];
  return steps[0] + steps[1];
}
#pragma omp end declare target

int main(void) {
  int onHost = 1;
  int steps = 0;
#pragma omp target teams distribute parallel for simd num_teams(2)             \
    reduction(+ : steps) map(onHost)
  for (int n = 1; n <= N; ++n) {
    if (n == 1)
      onHost = omp_is_initial_device();
    steps += collatzSteps(n);
  }

  for (int n = 1; n <= N; ++n)
    steps -= collatzSteps(n);
  int wrong = onHost || steps != 0;
  puts(wrong ? "wrong" : "ok");
  return wrong;
}
