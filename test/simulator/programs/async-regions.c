// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Regions that run in the background, ordered only by their dependences.
#include <omp.h>
#include <stdio.h>

enum { N = 512, Chains = 4, Steps = 5 };

int main(void) {
  static int data[Chains][N];
  for (int chain = 0; chain < Chains; ++chain) {
    int *row = data[chain];
    for (int step = 1; step <= Steps; ++step) {
#pragma omp target teams distribute parallel for num_teams(2) nowait depend(   \
        inout : row[0]) map(row[ : N])
      for (int i = 0; i < N; ++i)
        row[i] = omp_is_initial_device() ? -1 : 10 * row[i] + step;
    }
  }
#pragma omp taskwait

  int wrong = 0;
  for (int i = 0; i < Chains * N; ++i)
    wrong |= data[i / N][i % N] != 12345;
  puts(wrong ? "wrong" : "ok");
  return wrong;
}
