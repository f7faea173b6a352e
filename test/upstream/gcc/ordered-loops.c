// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// After an ordered loop on 5 threads, another team shares a loop.
//
// RUN: %cc -O2 %s -o %t && %passes-on-device %t
// FAULT: misaligned

#include "check.h"

int main(void) {
  int order = 0, sum = 0;
#pragma omp target map(order, sum)
  {
#pragma omp parallel for ordered num_threads(5) schedule(dynamic)
    for (int i = 0; i < 20; i++) {
#pragma omp ordered
      order += order == i;
    }
#pragma omp parallel num_threads(4)
#pragma omp for schedule(dynamic) reduction(+ : sum)
    for (int i = 0; i < 20; i++)
      sum += i;
  }
  EXPECT(order == 20 && sum == 190);
  puts("ok");
}
