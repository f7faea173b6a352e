// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sequential code between parallel regions, which the runtimes implement with
// workers that wait at named barriers.
#include <omp.h>
#include <stdio.h>

enum { N = 300, Rounds = 3 };

int main(void) {
  int onHost = 1;
  int total = 0;
  int threads = 0;
#pragma omp target map(onHost, total, threads)
  {
    onHost = omp_is_initial_device();
    int values[N];
    for (int round = 1; round <= Rounds; ++round) {
#pragma omp parallel
      {
#pragma omp master
        threads = omp_get_num_threads();
#pragma omp for
        for (int i = 0; i < N; ++i)
          values[i] = round * i;
#pragma omp for schedule(static, 7) reduction(+ : total)
        for (int i = 0; i < N; ++i)
          total += values[N - 1 - i];
      }
    }
  }

  int wrong = onHost || threads < 2 || total != 6 * N * (N - 1) / 2;
  puts(wrong ? "wrong" : "ok");
  return wrong;
}
