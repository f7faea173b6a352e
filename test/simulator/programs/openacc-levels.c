// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// OpenACC's gangs, workers and vectors, for which GCC broadcasts state through
// shuffles and shared memory. Needs -fopenacc.
#include <openacc.h>
#include <stdio.h>

enum { Planes = 6, Rows = 10, Columns = 100 };

int main(void) {
  int sums[Planes];
  int onHost = 0;
#pragma acc parallel num_workers(4) vector_length(32) copyout(sums)            \
    reduction(+ : onHost)
  {
    onHost += !acc_on_device(acc_device_not_host);
#pragma acc loop gang
    for (int plane = 0; plane < Planes; ++plane) {
      int sum = 0;
#pragma acc loop worker reduction(+ : sum)
      for (int row = 0; row < Rows; ++row) {
#pragma acc loop vector reduction(+ : sum)
        for (int column = 0; column < Columns; ++column)
          sum += plane * row + column;
      }
      sums[plane] = sum;
    }
  }

  double total = 0;
#pragma acc parallel loop async(1) vector_length(128) reduction(+ : total)     \
    copy(total) num_gangs(8)
  for (int i = 0; i < 5000; ++i)
    total += i;
#pragma acc wait

  int wrong = onHost || total != 5000 * 4999 / 2;
  for (int plane = 0; plane < Planes; ++plane)
    wrong |= sums[plane] != plane * 45 * Columns + Rows * 4950;
  puts(wrong ? "wrong" : "ok");
  return wrong;
}
