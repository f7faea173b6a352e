// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Many teams, with reductions and atomic operations across all of them.
#include <omp.h>
#include <stdio.h>

enum { N = 20000 };
static int squares[N];

int main(void) {
  long sum = 0;
  int onHost = 0;
  int multiples = 0;
#pragma omp target teams distribute parallel for num_teams(40)                 \
    reduction(+ : sum) map(from : squares) map(onHost, multiples)
  for (int i = 0; i < N; ++i) {
    if (omp_is_initial_device())
      onHost = 1;
    squares[i] = i * i;
    sum += i;
    if (i % 7 == 0) {
#pragma omp atomic
      ++multiples;
    }
  }

  int wrong =
      onHost || sum != (long)N * (N - 1) / 2 || multiples != (N + 6) / 7;
  for (int i = 0; i < N; ++i)
    wrong |= squares[i] != i * i;
  puts(wrong ? "wrong" : "ok");
  return wrong;
}
