// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Teams of less than a warp leave the reductions of other kernels right.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t

#include "check.h"

#include <omp.h>

int main(int argc, char **argv) {
  for (int threads = 1; threads < 30; threads += 7) {
    int sum = 0;
#pragma omp target map(tofrom : sum)
    {
      int shared[threads];
#pragma omp parallel num_threads(threads) reduction(+ : sum)
      {
        shared[omp_get_thread_num()] = omp_get_thread_num() + 1;
#pragma omp barrier
        sum += shared[threads - 1 - omp_get_thread_num()];
      }
    }
    EXPECT(sum == threads * (threads + 1) / 2);
  }

  for (int teams = 2; teams < 40; teams += 3) {
    int sum = 0;
#pragma omp target teams distribute parallel for num_teams(teams)              \
    reduction(+ : sum)
    for (int i = 0; i < 5000; i++)
      sum += i % 7;
    EXPECT(sum == 14995);
  }
  puts("ok");
}
